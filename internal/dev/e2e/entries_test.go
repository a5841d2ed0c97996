package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *sandbox) listedTexts(filter ...string) []string {
	s.t.Helper()
	texts := []string{}
	for _, e := range ask[[]entryRow](s, append([]string{"list"}, filter...)...) {
		texts = append(texts, e.Text)
	}
	return texts
}

func TestEntriesAreLoggedAndFiltered(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	head := s.git("rev-parse", "HEAD")
	first := ask[logged](s, "log", "error", "build broke", "--tag", "ci,go", "--priority", "high", "--area", "infra", "--at", "2026-02-01T10:00:00Z")
	assert.Regexp(t, `^ERR-20260201-[0-9A-Z]{6}$`, first.ID)
	assert.Equal(t, s.git("rev-parse", "hone/ledger"), first.Commit)
	const long = "不要用 npm。\nالسطر الثاني 👩‍🔧"
	s.with("HONE_SESSION=chat").hone("log", "correction", long, "--project", "shop")
	s.hone("log", "feature", "export to CSV", "--pattern-key", "export.csv")

	for want, filters := range map[string][][]string{
		"build broke":   {{"--kind", "error"}, {"--tag", "GO"}, {"--priority=high"}, {"--area", "infra"}, {"--until", "2026-02-01"}, {"--until", "2026-02-01T10:00:00Z"}, {"--pattern", first.Pattern}},
		long:            {{"--session", "chat"}, {"--project", "shop"}, {"--search", "NPM"}},
		"export to CSV": {{"--limit", "1"}, {"--pattern-key", "export.csv"}, {"--since", "2026-03-01", "--kind", "feature"}},
	} {
		for _, filter := range filters {
			assert.Equal(t, []string{want}, s.listedTexts(filter...), filter)
		}
	}
	assert.Contains(t, s.hone("status"), "1 correction, 1 error, 1 feature")
	assert.Equal(t, head, s.git("rev-parse", "HEAD"))
	assert.Empty(t, s.git("status", "--porcelain"))
}

func TestEntriesAreEditedResolvedAndForgotten(t *testing.T) {
	t.Parallel()
	type shown struct {
		Text, Status, Fix string
		Tags              []string
		SeeAlso           []string `json:"see_also"`
		Resolution        struct{ Ref, Notes string }
	}
	s := newWorkspace(t)
	id := ask[logged](s, "log", "error", "flaky test", "--fix", "retry", "--tag", "old").ID
	other := ask[logged](s, "log", "insight", "clocks drift").ID
	s.hone("edit", id[:16], "--text", "clock test is flaky", "--fix", "", "--tag", "new", "--remove", "old", "--see-also", other[:16])
	s.hone("resolve", id, "--notes", "froze the clock")
	s.hone("resolve", id, "--pr", "42")
	want := shown{Text: "clock test is flaky", Status: "resolved", Tags: []string{"new"}, SeeAlso: []string{other}}
	want.Resolution.Ref = "42"
	want.Resolution.Notes = "froze the clock"
	assert.Equal(t, want, ask[shown](s, "show", id))
	assert.Equal(t, []string{"clocks drift"}, s.listedTexts("--status", "pending"))

	s.hone("forget", id)
	assert.Equal(t, []string{"clocks drift"}, s.listedTexts())
	assert.Equal(t, []string{want.Text}, s.listedTexts("--forgotten"))
	s.fails(3, "edit", id, "--fix", "x")
}

func TestEntriesAreLabelledAgainAfterAnEdit(t *testing.T) {
	t.Parallel()
	type labelled struct{ ID, Label string }
	s := newWorkspace(t)
	first := ask[labelled](s, "log", "error", "it failed", "--output", "bash: jq: command not found")
	edited := ask[labelled](s, "edit", first.ID, "--output", "cat: notes: Permission denied")
	assert.NotEqual(t, first.Label, edited.Label)
	assert.Contains(t, edited.Label, "permission")
	assert.Empty(t, ask[labelled](s, "edit", first.ID, "--kind", "insight").Label)
}

func TestCommandLineTakesFlagsAnywhere(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("--session", "a", "log", "insight", "one")
	s.hone("log", "--session=a", "insight", "- two")
	s.in("..").hone("log", "insight", "--session", "a", "-C", s.dir, "--", "--json")
	s.in("..").with("HONE_WORKSPACE="+s.dir).hone("log", "insight", "four", "--fix", "--force", "--session", "a")
	assert.Equal(t, []string{"one", "- two", "--json", "four"}, s.listedTexts("--session", "a"))

	for _, wrong := range [][]string{
		{"lst"}, {"list", "--nope"}, {"--fix", "x", "list"}, {"list", "extra"}, {"list", "--kind"}, {"list", "--kind", "x"}, {"list", "--limit", "-1"},
		{"log", "error"}, {"log", "nope", "x"}, {"log", "error", " "}, {"log", "error", "x", "--at", "01/02/2026"}, {"show", "LRN"},
		{"edit", "LRN-2026"}, {"config"}, {"config", "nope"}, {"config", "get", "nope"}, {"config", "set", "format", "2"},
		{"config", "set", "apply", "x"}, {"config", "set", "secrets.patterns", "a*"},
	} {
		s.fails(2, wrong...)
	}
	s.fails(1, "show", "ERR-1999")
	s.fails(1, "ingest", "missing.jsonl")
	assert.Len(t, s.entries(), 4)
}

func TestCommandLineJSONAlwaysHasItsFields(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, command := range []string{"list", "patterns", "proposals", "changes"} {
		assert.JSONEq(t, "[]", s.hone(command, "--json"))
	}
	assert.JSONEq(t, `{"kinds":[]}`, s.hone("detect", "thanks", "--json"))
	assert.JSONEq(t, `{"added":0,"known":0,"proposed":[],"skipped":[]}`, s.hone("ingest", "-", "--json"))
	s.hone("log", "insight", "bare")
	row := ask[[]map[string]json.RawMessage](s, "list")[0]
	for _, field := range []string{"id", "kind", "text", "status", "priority", "at", "session", "pattern", "command"} {
		assert.Contains(t, row, field)
	}
	assert.Equal(t, "[]", string(row["aliases"]))
}

func TestSettingsAreCommittedAndTakeEffect(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logNpmFailure("a", "b")
	require.False(t, ask[[]patternRow](s, "patterns")[0].Ready)
	s.hone("config", "set", "promote.occurrences", "2")
	assert.Equal(t, "2\n", s.hone("config", "get", "promote.occurrences"))
	assert.Empty(t, s.git("status", "--porcelain"))
	assert.True(t, ask[[]patternRow](s, "patterns")[0].Ready)
}
