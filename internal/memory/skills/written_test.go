package skills_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/brief"
	"hone/internal/model/step"
)

const releaseFile = "skills/release-shop/SKILL.md"

// carryOut records one request, and the commands that worked for it, in each of some conversations.
func carryOut(t *testing.T, e *testreview.Env, sessions, request string, commands ...string) {
	t.Helper()
	feed := &capture.Feed{W: e.W, Intake: &capture.Intake{}}
	for i, session := range strings.Fields(sessions) {
		at := e.W.Now.Add(time.Duration(i-48) * time.Hour)
		feed.Add(step.Step{ID: session, Kind: step.Turn, Session: session, At: at, Text: request})
		for j, command := range commands {
			at = at.Add(time.Second)
			feed.Add(step.Step{ID: fmt.Sprint(session, j), Kind: step.Call, Session: session, At: at, Action: step.Action{Command: command}})
		}
	}
	require.NoError(t, feed.Commit())
}

func withReleases(t *testing.T) *testreview.Env {
	e := testreview.New(t)
	carryOut(t, e, "a b c", "Release the shop", "npm version minor", "npm publish", "gh release create v1.2.0")
	return e
}

type briefed struct {
	Pages      int
	Evidence   []reflection.Item
	Procedures []reflection.Procedure
	Skills     []reflection.KnownSkill
	bytes      int
}

func readBrief(t *testing.T, e *testreview.Env) (whole briefed) {
	t.Helper()
	for number := 1; number <= max(whole.Pages, 1); number++ {
		page, err := reflection.Prepare(e.View(), reflection.Request{Skills: skills.Author{}}, number)
		require.NoError(t, err)
		require.LessOrEqual(t, len(page.JSON()), brief.PageBytes)
		var next briefed
		require.NoError(t, json.Unmarshal(page.JSON(), &next))
		whole.Pages = next.Pages
		whole.Evidence = append(whole.Evidence, next.Evidence...)
		whole.Procedures = append(whole.Procedures, next.Procedures...)
		whole.Skills = append(whole.Skills, next.Skills...)
		whole.bytes += len(page.JSON())
	}
	return whole
}

func answer(t *testing.T, e *testreview.Env, written ...any) (result reflection.Result) {
	t.Helper()
	text, err := json.Marshal(map[string][]any{"lessons": {}, "skills": written})
	require.NoError(t, err)
	parsed, err := reflection.ParseAnswer(string(text))
	require.NoError(t, err)
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		result, err = reflection.Propose(tx, parsed, skills.Author{})
		return err
	}))
	return result
}

func releaseSkill(source string) reflection.Skill {
	return reflection.Skill{
		Name: "release-shop", Description: "Release the shop to npm. Use when asked for a release.", Sources: []string{source},
		Steps:    []string{"1. Raise the version with `npm version <level>`.", "npm publish", "Run `gh release create v<version>`."},
		Pitfalls: []string{"Publish from a clean tree"},
	}
}

func TestAModelWritesASkillFromACandidate(t *testing.T) {
	e := withReleases(t)
	candidates := readBrief(t, e).Procedures
	require.Len(t, candidates, 1)
	assert.Equal(t, []string{"npm version minor", "npm publish", "gh release create v1.2.0"}, candidates[0].Steps)
	assert.Equal(t, 3, candidates[0].Sessions)

	result := answer(t, e, releaseSkill(candidates[0].ID))
	require.Len(t, result.Proposals, 1, result.Skipped)
	assert.Equal(t, []string{"step 2 deploys or publishes", "step 3 deploys or publishes"}, result.Proposals[0].Warnings)
	assert.Empty(t, readBrief(t, e).Procedures, "it was read")

	e.Approve(result.Proposals[0].ID)
	skill, err := skills.Show(e.View(), "release-shop")
	require.NoError(t, err)
	assert.Empty(t, skill.Problems)
	assert.False(t, skill.AutoTrigger)
	assert.Contains(t, skill.Description, "Never use it unless the user asks")
	assert.Contains(t, skill.Text, "**Warning:** step 2 deploys")
	assert.Contains(t, skill.Text, "\n1. Raise the version with `npm version <level>`.\n2. `npm publish`\n")
	assert.NotContains(t, skill.Text, "run.sh")

	carryOut(t, e, "d", "Release the shop", "npm version patch", "npm publish", "gh release create v1.2.1")
	again := readBrief(t, e)
	assert.Len(t, again.Procedures, 1, "a new run brings it back")
	assert.Equal(t, review.RuleActive, again.Skills[0].State)
}

func TestWrittenSkillsThatAreRefused(t *testing.T) {
	e := withReleases(t)
	shown := readBrief(t, e)
	for want, spoil := range map[string]func(*reflection.Skill){
		"cites no evidence":  func(s *reflection.Skill) { s.Sources = nil },
		"does not exist":     func(s *reflection.Skill) { s.Sources = append(s.Sources, "p00000000") },
		"cites no procedure": func(s *reflection.Skill) { s.Sources = []string{shown.Evidence[0].ID} },
		"no evidence holds": func(s *reflection.Skill) {
			s.Steps = []string{"Run `make dist`.", "twine upload dist/*", "Run `cargo yank`."}
		},
		"fewer than 2 steps": func(s *reflection.Skill) { s.Steps = s.Steps[:1] },
		"no description":     func(s *reflection.Skill) { s.Description = " " },
		"over 1024":          func(s *reflection.Skill) { s.Description = strings.Repeat("Long. ", 200) },
		"a name of its own":  func(s *reflection.Skill) { s.Name = "发布" },
		"a secret":           func(s *reflection.Skill) { s.Pitfalls = []string{"Use ghp_" + strings.Repeat("aB3dE6gH9", 4)} },
	} {
		skill := releaseSkill(shown.Procedures[0].ID)
		spoil(&skill)
		result := answer(t, e, skill)
		require.Len(t, result.Skipped, 1, want)
		assert.Contains(t, result.Skipped[0].Reason, want)
	}
	assert.Empty(t, e.View().Waiting())

	skill := releaseSkill(shown.Procedures[0].ID)
	skill.Checks = []string{"Run `npm doctor`."}
	result := answer(t, e, "not an object", skill)
	assert.Contains(t, result.Skipped[0].Reason, "not of the form")
	assert.Contains(t, result.Proposals[0].Warnings, "no evidence holds `npm doctor`; the model may have made it up")
	e.Reject(result.Proposals[0].ID)
	skill.Name = "ship-shop"
	assert.Contains(t, answer(t, e, skill).Skipped[0].Reason, "was rejected")
}

func TestAModelAddsOnlyPitfallsToAPersonsSkill(t *testing.T) {
	e := withReleases(t)
	const own = "---\nname: release-shop\ndescription: Mine.\n---\n\n## Procedure\n\n1. `npm publish`\n"
	e.Commit(releaseFile, own)
	e.Approve(answer(t, e, releaseSkill(readBrief(t, e).Procedures[0].ID)).Proposals[0].ID)
	assert.True(t, strings.HasPrefix(e.Read(releaseFile), own+"\n## Pitfalls\n\n- Publish from a clean tree."), e.Read(releaseFile))
}

func TestNumberedStepsInALogAreACandidate(t *testing.T) {
	e := testreview.New(t)
	e.Write("memory/2026-01-10.md", "# Log\n\n## How to restore\n\n1. `createdb shop`\n2. `pg_restore -d shop last.dump`\n3. Tell the team\n")
	candidates := readBrief(t, e).Procedures
	require.Len(t, candidates, 1)
	written := reflection.Skill{
		Name: "restore-shop", Description: "Restore the database.", Sources: []string{candidates[0].ID},
		Steps: []string{"`createdb shop`", "`pg_restore -d shop last.dump`"},
	}
	result := answer(t, e, written)
	require.Len(t, result.Proposals, 1, result.Skipped)
	assert.Empty(t, result.Proposals[0].Warnings)
	assert.Contains(t, result.Proposals[0].Diff, "memory/2026-01-10.md:3")
	assert.Empty(t, readBrief(t, e).Procedures)
}

func TestCandidatesWaitWhileTurnsFillTheBrief(t *testing.T) {
	e := withReleases(t)
	feed := &capture.Feed{W: e.W, Intake: &capture.Intake{}}
	for i := range 700 {
		var text strings.Builder
		for j := range 40 {
			fmt.Fprintf(&text, "w%d ", i*40+j)
		}
		feed.Add(step.Step{ID: fmt.Sprint("long", i), Kind: step.Turn, Session: "long", At: e.W.Now.Add(time.Duration(i-999) * time.Second), Text: text.String()})
	}
	require.NoError(t, feed.Commit())
	alone, err := reflection.Prepare(e.View(), reflection.Request{}, 1)
	require.NoError(t, err)
	first := readBrief(t, e)
	assert.Less(t, first.bytes, 200_000)
	assert.GreaterOrEqual(t, first.Pages, alone.Of)
	answer(t, e)
	assert.Len(t, append(first.Procedures, readBrief(t, e).Procedures...), 1, "it is shown once")
}

func TestSuggestOffersThreeWithRealNames(t *testing.T) {
	e := testreview.New(t)
	carryOut(t, e, "n1 n2 n3", "have a look", "./tools/frob.sh", "./tools/twiddle.sh")
	for _, thing := range []string{"orders", "photos", "users", "mail"} {
		sessions := fmt.Sprintf("%s1 %[1]s2 %[1]s3", thing)
		carryOut(t, e, sessions, "Export the "+thing, "./dump-"+thing+".sh", "./pack-"+thing+".sh")
	}
	for _, want := range []int{3, 0} {
		require.NoError(t, review.Update(e.W, func(tx *review.Tx) error {
			suggested, err := skills.Suggest(tx, skills.Search{})
			assert.Len(t, suggested.Proposals, want)
			assert.Contains(t, fmt.Sprint(suggested.Skipped), "nothing says what job it does")
			assert.Contains(t, fmt.Sprint(suggested.Skipped), "only the best 3")
			return err
		}))
	}
}
