package guards_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/history"
)

const (
	noStash = "Never run `git stash`. Others share this checkout."
	written = "# Agents\n\n- " + noStash + "\n- Never run `git clean`. Others share this checkout.\n- Be kind.\n"
)

type env struct {
	*testreview.Env
	t *testing.T
}

func newEnv(t *testing.T) env {
	e := env{testreview.New(t), t}
	e.Commit("AGENTS.md", written)
	e.Reopen()
	return e
}

func (e env) try(order guards.Order) (record *change.Record, err error) {
	err = review.Update(e.Reopen(), func(tx *review.Tx) error {
		record, err = guards.Ask(tx, order)
		return err
	})
	return record, err
}

func (e env) propose(rule string, run ...string) *change.Record {
	e.t.Helper()
	record, err := e.try(guards.Order{Rule: rule, Check: guard.Check{Run: run}})
	require.NoError(e.t, err)
	return record
}

func (e env) breaches(command string) []guards.Breach {
	return guards.Load(e.W).Breaches(e.W, "", guard.Call{Command: command, Root: e.Dir})
}

func (e env) status(id string) history.Status {
	e.Reopen()
	s, _ := e.View().ChangeState(id)
	return s.Status
}

func TestAGuardFollowsItsHandWrittenRule(t *testing.T) {
	e := newEnv(t)
	e.Approve(e.propose("AGENTS.md:3").ID)
	for name, c := range map[string]struct {
		now  string
		want guards.State
	}{
		"moved and rewrapped":    {"Be kind.\n\n* **Never** run `git stash`.\n  Others share this checkout\n", guards.Active},
		"with a BOM and CRLF":    {"\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"), guards.Active},
		"given an exception":     {strings.Replace(written, "checkout.", "checkout, unless I ask.", 1), guards.Reworded},
		"in other words":         {"- Commit instead of using `git stash`.\n", guards.Reworded},
		"deleted beside a twin":  {strings.Replace(written, "- "+noStash+"\n", "", 1), guards.Lapsed},
		"turned into a comment":  {"<!-- " + noStash + " -->\n", guards.Lapsed},
		"its file is made empty": {"", guards.Lapsed},
	} {
		e.Write("AGENTS.md", c.now)
		rows, err := guards.List(e.W)
		require.NoError(t, err)
		assert.Equal(t, c.want, rows[0].State, name)
		breaches := e.breaches("git stash")
		if assert.Equal(t, c.want != guards.Lapsed, len(breaches) == 1, name) && len(breaches) == 1 {
			assert.Equal(t, c.want == guards.Reworded, breaches[0].Once(), name)
		}
	}
}

func TestConfirmingARewordedGuardReplacesItInOneCommit(t *testing.T) {
	e := newEnv(t)
	first := e.Approve(e.propose("AGENTS.md:3").ID)
	_, err := e.try(guards.Order{Rule: first})
	require.ErrorContains(t, err, "already")

	e.Commit("AGENTS.md", "- Commit instead of using `git stash`.\n")
	second := e.Approve(e.propose(first).ID)
	assert.Equal(t, history.Superseded, e.status(first))
	require.Len(t, e.breaches("git stash"), 1)
	assert.False(t, e.breaches("git stash")[0].Once())

	e.Revert(second)
	assert.Equal(t, history.Reverted, e.status(second))
	assert.Equal(t, history.Active, e.status(first))
	assert.Equal(t, first, e.breaches("git stash")[0].ID)
}

func TestAGuardLapsesWithHonesRuleAndAnswersItsRevert(t *testing.T) {
	e := newEnv(t)
	rule := e.Approve(e.ProposeRule("Install with pnpm."))
	var revert *change.Record
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) (err error) {
		revert, err = tx.Revert(rule, review.Undo{Trigger: change.Verification, GraceDays: new(3)})
		return err
	}))
	proposed := e.propose(rule, "npm")
	assert.NotEmpty(t, proposed.NeedsReview())
	e.Approve(proposed.ID)
	assert.NotNil(t, e.View().Records.Find(revert.ID).Withdrawn)
	_, guarded := guards.InForce(e.View(), rule)
	assert.True(t, guarded)
	assert.Len(t, e.breaches("cd web && npm ci"), 1)

	e.Revert(rule)
	assert.Empty(t, e.breaches("npm ci"))
}

func TestAGuardWaitsForItsRule(t *testing.T) {
	e := newEnv(t)
	rule := e.ProposeRule("Install with pnpm.")
	waiting := e.propose(rule, "npm").ID
	err := review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Approve(waiting, change.ByTerminal)
		return err
	})
	require.ErrorContains(t, err, "still waits")

	var followed change.Records
	require.NoError(t, review.Update(e.W, func(tx *review.Tx) error {
		_, err := tx.Revise(rule, review.Amendment{Text: "Install packages with pnpm only."})
		return err
	}))
	for range 2 {
		require.NoError(t, review.Update(e.W, func(tx *review.Tx) error {
			opened, err := guards.FollowEdits(tx)
			followed = append(followed, opened...)
			return err
		}))
	}
	require.Len(t, followed, 1)
	assert.Contains(t, followed[0].Patch, "pnpm only")

	e.Reject(followed[0].Guards)
	assert.Empty(t, e.View().Waiting())
}

func TestAProposalCarriesItsReplay(t *testing.T) {
	e := newEnv(t)
	var steps []step.Step
	for i, command := range []string{"git stash", "git stash list", `git commit -m "no git stash"`, "git -C web stash push", "git stash -u"} {
		steps = append(steps, step.Step{
			Kind: step.Call, ID: fmt.Sprint(i), Session: fmt.Sprint("s", i/4), At: e.W.Now.Add(time.Duration(i-9) * time.Minute),
			Action: step.Action{Command: command}, Exit: i / 4,
		})
	}
	require.NoError(t, capture.Record(e.W, steps, &capture.Intake{}))
	record := e.propose("AGENTS.md:3")
	shown := e.View().ViewProposal(record)
	assert.Contains(t, shown.Motivation, "Replayed on 5 recorded calls, it would have stopped 3 in 2 conversations; 2 of those had succeeded.")
	require.Len(t, shown.Replay.Examples, 2)
	assert.Equal(t, "git stash -u", shown.Replay.Examples[0].Call)
	assert.False(t, shown.Replay.Examples[0].Succeeded)
	assert.Equal(t, record.ID, e.propose("AGENTS.md:3").ID, "asking again opens nothing new")
}

func TestHoneDoesNotProposeARejectedGuardAgain(t *testing.T) {
	e := newEnv(t)
	e.Reject(e.propose("AGENTS.md:3").ID)
	err := review.Update(e.W, func(tx *review.Tx) error {
		rule, err := guards.FindRule(tx.View, "AGENTS.md:3")
		require.NoError(t, err)
		_, err = guards.Propose(tx, guards.Request{Rule: rule, Check: guard.Check{Run: guard.List{"git stash push"}}, Trigger: change.Reflection})
		return err
	})
	assert.Equal(t, problem.Refusal, problem.ClassOf(err))
	assert.True(t, e.propose("AGENTS.md:3").Open(), "a person may ask again")
}

func TestBadOrdersAreExplained(t *testing.T) {
	e := newEnv(t)
	for want, order := range map[string]guards.Order{
		"cannot be sure":            {Rule: "AGENTS.md:5"},
		"no instruction on line 2":  {Rule: "AGENTS.md:2"},
		"no instruction on line 99": {Rule: "AGENTS.md:99"},
		"no file NOPE.md":           {Rule: "NOPE.md:1"},
		"neither":                   {Rule: "AGENTS.md:x"},
		"no proposal or change":     {Rule: "zzzzzz"},
		"forbids nothing":           {Rule: "AGENTS.md:3", Check: guard.Check{Needs: guard.List{"--draft"}}},
	} {
		_, err := e.try(order)
		require.ErrorContains(t, err, want)
	}
	assert.Empty(t, e.View().Records)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	e := newEnv(t)
	const clean = "rule: " + noStash + "\nfile: AGENTS.md\ncheck:\n  run: git stash\n"
	path := filepath.Join(e.Dir, change.GuardFile("mine"))
	for i, c := range []struct{ content, damage string }{
		{clean, ""},
		{"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		{"# Ours.\n" + strings.TrimSpace(clean), ""},
		{"", "empty"},
		{clean + "  weekdays: true\n", "weekdays"},
		{"<<<<<<< HEAD\n" + clean, "line"},
		{"check: {run: git stash}\n", "must name its rule"},
		{clean + "  text: '('\n", "regular expression"},
	} {
		e.Write(change.GuardFile("mine"), c.content)
		old := time.Now().Add(-time.Duration(i+1) * time.Hour)
		require.NoError(t, os.Chtimes(path, old, old))
		set := guards.Load(e.W)
		assert.Equal(t, set, guards.Load(e.W), "from the cache")
		if c.damage == "" {
			assert.Len(t, e.breaches("git stash"), 1, c.content)
		} else if assert.Len(t, set.Damaged, 1, c.content) {
			assert.Contains(t, set.Damaged[0].Reason, c.damage)
			assert.Empty(t, set.Guards)
		}
	}
}

func TestAGuardFollowsTheCodeOfItsRule(t *testing.T) {
	const checks = "Before you commit, run:\n\n```sh\nmake lint\nmake test\n```\n"
	e := newEnv(t)
	e.Commit("AGENTS.md", checks)
	id := e.Approve(e.propose("AGENTS.md:4", "git commit").ID)
	assert.Equal(t, "Before you commit, run: make lint; make test", e.breaches("git commit")[0].Standing.Text)
	enforcing, _ := guards.Load(e.W).Enforcing(e.W, filepath.Join(e.Dir, "AGENTS.md"), guard.Rules(checks)[0])
	assert.Equal(t, id, enforcing.ID)

	e.Write("AGENTS.md", strings.Replace(checks, "make test", "make check", 1))
	assert.Equal(t, guards.Reworded, e.breaches("git commit")[0].Standing.State)
}

func TestAGuardHoldsWhileItsRuleHasOnlyLostItsMarkers(t *testing.T) {
	e := newEnv(t)
	e.Approve(e.propose(e.Approve(e.ProposeRule("Install with pnpm.")), "npm").ID)
	e.Write("AGENTS.md", "# Agents\n\n* Install with pnpm.\n")
	require.Len(t, e.breaches("npm ci"), 1)
	assert.Equal(t, guards.Standing{State: guards.Active, Text: "Install with pnpm.", Line: 3}, e.breaches("npm ci")[0].Standing)

	e.Write("AGENTS.md", "# Agents\n")
	assert.Empty(t, e.breaches("npm ci"))
}

func TestAGuardHasNotLapsedWhereItsProjectIsMissing(t *testing.T) {
	rule := guards.Rule{Text: noStash, File: "shop:CLAUDE.md", Project: "shop"}
	assert.Equal(t, guards.Absent, rule.Standing(newEnv(t).W).State)
}

func TestAPurgeTakesTheGuardWithItsRule(t *testing.T) {
	e := newEnv(t)
	entry := e.Log(capture.Note{Kind: "correction", Text: "the door word is quokka"})
	rule := e.Promote(entry, "Say quokka at the door.")
	waiting := e.propose(rule, "ssh").ID
	require.NoError(t, review.Update(e.Reopen(), func(tx *review.Tx) error {
		target, err := capture.FindTarget(tx.W, entry)
		require.NoError(t, err)
		result, err := tx.Purge(target)
		assert.ElementsMatch(t, []string{rule, waiting}, result.Withdrawn)
		return err
	}))
	assert.NotContains(t, e.Git("cat-file", "--batch-all-objects", "--batch"), "quokka")
}
