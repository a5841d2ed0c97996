package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type contextAnswer struct {
	Omitted  int
	Sections []struct {
		Name  string
		Items []struct{ ID, Path, Text string }
	}
}

// contextSources returns the ids and paths in each section.
func (s *sandbox) contextSources(flags ...string) map[string][]string {
	s.t.Helper()
	sources := map[string][]string{}
	for _, section := range ask[contextAnswer](s, append([]string{"context"}, flags...)...).Sections {
		for _, item := range section.Items {
			sources[section.Name] = append(sources[section.Name], item.ID+item.Path)
		}
	}
	return sources
}

func TestContextHoldsWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	assert.Equal(t, "Nothing needs attention.\n", s.hone("context"))
	rule := s.addRule("Squash fixups before a review.")
	s.passDays(8)

	repeat := func(times int, args ...string) (pattern string) {
		for i := range times {
			pattern = ask[logged](s, append([]string{"log", "error", "--session", fmt.Sprint("s", i)}, args...)...).Pattern
		}
		return pattern
	}
	want := map[string][]string{
		"verifications": {rule.ID},
		"urgent":        {ask[logged](s, "log", "error", "the backup is corrupt", "--priority", "critical", "--project", "shop").ID},
		"needs_lesson":  {repeat(3, "make failed", "--command", "make", "--output", "make: *** No rule to make target 'dist'.  Stop.")},
		"ready":         {repeat(3, "npm failed", "--command", "npm install", "--output", "npm error code EUNSUPPORTEDPROTOCOL", "--fix", "pnpm install")},
		"watchlist":     {repeat(2, "cargo failed", "--command", "cargo build", "--output", "error: linker `cc` not found")},
		"proposals":     {s.propose("Quote every shell variable.").ID},
		"claims":        {ask[logged](s, "log", "insight", "the staging host is slow").ID},
	}
	s.hone("claim", want["claims"][0], "--rate", "fast")
	s.passDays(4)
	want["recent"] = []string{ask[logged](s, "log", "insight", "tables read better than prose").ID}

	assert.Equal(t, want, s.contextSources())
	assert.NotContains(t, s.hone("context", "--topic", "squash fixups"), "Squash fixups")
	assert.Empty(t, s.contextSources("--project", "blog")["urgent"])
}

func TestContextFindsMemoriesAndSkillsByTopic(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("memory/2026-02-01.md", "明天的天气预报是雨\n")
	s.write("memory/2026-02-02.md", "The helm chart moved.\n")
	s.write("skills/forecast/SKILL.md", "Check wind and rain.\n")
	s.write("SOUL.md", "Mention the weather.\n")
	assert.Equal(t, map[string][]string{"memories": {"memory/2026-02-01.md"}, "skills": {"skills/forecast/SKILL.md"}}, s.contextSources("--topic", "Weather"))
	assert.Empty(t, s.contextSources("--topic", "deploy"))

	s.hone("config", "set", "context.topics", "deploy = helm, c++")
	assert.Equal(t, map[string][]string{"memories": {"memory/2026-02-02.md"}}, s.contextSources("--topic", "deploying the shop"))
	s.fails(2, "config", "set", "context.topics", "no keywords")
}

func TestContextStaysWithinItsBudget(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var lines strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&lines, `{"type":"log","kind":"learning","text":"Lesson %d: fix the 脚本 \u202e script","pattern_key":"lesson.n%[1]d","priority":%q}`+"\n",
			i, []string{"critical", "medium"}[i%2])
	}
	require.Zero(t, s.exec(lines.String(), binary, "ingest", "-").code)

	for _, budget := range []int{2000, 300, 20} {
		printed := s.hone("context", "--budget", fmt.Sprint(budget), "--topic", "code")
		assert.LessOrEqual(t, utf8.RuneCountInString(printed), budget)
		assert.Greater(t, utf8.RuneCountInString(printed), budget/2)
		assert.Contains(t, printed, "left out")
	}
	printed := s.hone("context", "--budget", "2000", "--json")
	assert.LessOrEqual(t, utf8.RuneCountInString(printed), 2000)
	var answer contextAnswer
	require.NoError(t, json.Unmarshal([]byte(printed), &answer))
	for _, section := range answer.Sections {
		answer.Omitted += len(section.Items)
	}
	assert.Equal(t, 5000, answer.Omitted, "every lesson is shown or counted")
	s.fails(2, "context", "--budget", "3")
}
