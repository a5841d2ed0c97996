package legacy

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/entry"
)

func readIn(zone *time.Location, format Format, name, text string) Contents {
	redact := func(text string) string { return strings.ReplaceAll(text, "password: hunter2", "password: [gone]") }
	return Reader{Zone: zone, Redact: redact}.Read(format, name, []byte(text))
}

func read(format Format, text string) Contents { return readIn(time.UTC, format, "errors.jsonl", text) }

func texts(c Contents) (all []string) {
	for _, e := range c.Entries {
		all = append(all, e.Text)
	}
	return all
}

func trailOf(summaries ...string) string {
	var rows []string
	for i, summary := range summaries {
		rows = append(rows, fmt.Sprintf("    {\n      \"id\": \"ERR-20260201-%03d\",\n      \"summary\": %s,\n      \"logged\": \"2026-02-01T23:30:00.25\"\n    }", i+1, summary))
	}
	return "{\n  \"version\": 3,\n  \"entries\": [\n" + strings.Join(rows, ",\n") + "\n  ],\n  \"principles\": [\n    \"Small steps\"\n  ]\n}"
}

func TestATrailCutAnywhereKeepsEveryWholeEntry(t *testing.T) {
	whole := trailOf(`"one"`, `"two {"`, `"three ]"`)
	for size := range len(whole) {
		c := read(Trail, whole[:size])
		assert.Len(t, c.Entries, strings.Count(whole[:size], "\n    }"), "cut at %d", size)
		assert.NotEmpty(t, append(c.Skipped, c.Warnings...), "cut at %d", size)
	}
}

func TestDamageCostsOnlyItsOwnRow(t *testing.T) {
	c := read(Trail, trailOf(`"one"`, `"say "no" twice"`, `"three"`))
	assert.Equal(t, []string{"one", "three"}, texts(c))
	assert.Equal(t, []Remark{{9, "a row that is damaged or cut short", true}}, c.Skipped)
	assert.Equal(t, []string{"Small steps"}, c.Principles)

	c = read(Trail, strings.Replace(trailOf(`"a, }"`, `"two"`), `00.25"`, `00.25",`, 1))
	assert.Equal(t, []string{"a, }", "two"}, texts(c), "a stray comma is no damage")

	c = read(Trail, "```json\n"+trailOf(`"NaN", "weight": NaN`)+"\n```\n")
	assert.Equal(t, []string{"NaN"}, texts(c))
	assert.Empty(t, append(c.Skipped, c.Warnings...))

	c = read(Trail, trailOf(`"one"`)+"ted\": 0\n  }\n}")
	assert.Equal(t, []string{"one"}, texts(c))
	require.Len(t, c.Warnings, 1)
	assert.Contains(t, c.Warnings[0].Reason, "leftover")

	c = read(Logs, `{"type": "error", "command": "a", "err{"type": "error", "command": "b", "error": "second"}`+"\nnonsense\n[1]\n"+`{"error": "third"}`)
	assert.Equal(t, []string{"second", "third"}, texts(c))
	assert.Len(t, c.Skipped, 3)
}

func TestTimesAreLocalAndKeysAreNot(t *testing.T) {
	east := time.FixedZone("", 8*3600)
	here := read(Trail, trailOf(`"one"`)).Entries[0]
	there := readIn(east, Trail, "", trailOf(`"reworded"`)).Entries[0]
	assert.Equal(t, "2026-02-01T23:30:00+08:00", there.At.Format(time.RFC3339))
	assert.Equal(t, here.Imported.Key, there.Imported.Key)

	r := &row{zone: east, contents: &Contents{}}
	for written, want := range map[string]string{
		"2026-02-01": "2026-02-01T00:00:00+08:00", "2026-02-01 09:05": "2026-02-01T09:05:00+08:00",
		"2026-02-01T09:05:00.000Z": "2026-02-01T09:05:00Z", "2026-02-01T09:05:00-03:00": "2026-02-01T09:05:00-03:00", "1769936700": "2026-02-01T17:05:00+08:00",
	} {
		assert.Equal(t, want, r.parseTime(written).Format(time.RFC3339), written)
	}
}

func TestTrailRowsAsAgentsEditThem(t *testing.T) {
	c := read(Trail, `{"entries": [
		{"id": "LRN-20260201-000", "type": "learning", "category": "correction", "summary": "Be brief", "recurrence_count": "2", "source": null, "status": "reverted"},
		{"id": "LRN-20260201-000", "type": "tip", "summary": "Pin versions", "priority": "P0", "mood": "calm", "db": {"password": "hunter2"}},
		{"id": "FEAT-20260201-A7B", "details": "Dark mode\nplease", "recurrence_count": -4},
		{"id": "ERR-20260201-001"}],
		"watchlist": [{"issue": "Reads files with cat", "count": 3, "status": "watch"}],
		"changes": [{"id": "change-20260203-001", "target": "SOUL.md", "change": "Be brief", "source": "LRN-1", "verified": true, "outcome": "reverted"}]}`)
	require.Equal(t, []string{"Be brief", "Pin versions", "Dark mode", "Reads files with cat"}, texts(c))
	first := c.Entries[0]
	second := c.Entries[1]
	assert.Equal(t, []any{entry.Correction, 3, entry.WontFix}, []any{first.Kind, first.Recurrence, first.Status})
	assert.NotEqual(t, first.Imported.Key, second.Imported.Key)
	assert.Equal(t, entry.Critical, second.Priority)
	assert.Equal(t, []entry.Field{{Name: "db", Value: `{"password":"[gone]"}`}, {Name: "mood", Value: "calm"}}, second.Imported.Extra)
	assert.NotContains(t, second.Imported.Raw, "hunter2")
	assert.Equal(t, []any{entry.Feature, 1, 3}, []any{c.Entries[2].Kind, c.Entries[2].Occurrences(), c.Entries[3].Occurrences()})
	assert.Len(t, c.Skipped, 1)
	assert.Equal(t, []any{false, "LRN-1", "2026-02-03"}, []any{c.Changes[0].Verified, c.Changes[0].Entry, c.Changes[0].At.Format(time.DateOnly)})
}

func TestAnEdgeGoesToTheNodeThatHadTheIDThen(t *testing.T) {
	c := read(Trail, `{"graph": {"nodes": [
		{"id": "eve-1", "type": "event", "content": "outage", "created": "2026-02-01"},
		{"id": "les-2", "type": "lesson", "content": "early", "created": "2026-02-01"},
		{"id": "les-2", "type": "lesson", "content": "late", "created": "2026-02-05"}], "edges": [
		{"from": "eve-1", "to": "les-2", "type": "led_to", "created": "2026-02-02"},
		{"from": "eve-1", "to": "les-2", "type": "led_to", "created": "2026-02-03"},
		{"from": "eve-1", "to": "les-2", "type": "led_to", "created": "2026-02-06"},
		{"from": "eve-1", "to": "les-9", "type": "led_to"}]}}`)
	require.Len(t, c.Edges, 2)
	assert.Equal(t, []string{c.Nodes[1].ID(), c.Nodes[2].ID()}, []string{c.Edges[0].To, c.Edges[1].To})
	assert.Len(t, c.Skipped, 1)
}

func TestBothEditionsOfTheLogsCountRight(t *testing.T) {
	occurrences := func(counts ...int) (total int) {
		var text string
		for day, count := range counts {
			text += fmt.Sprintf(`{"type":"correction","timestamp":"2026-02-0%dT10:00:00","topic":"quotes","wrong":"double","correct":"single","count":%d}`+"\r\n", day+1, count)
		}
		for _, e := range read(Logs, text).Entries {
			total += e.Occurrences()
		}
		return total
	}
	assert.Equal(t, 4, occurrences(1, 2, 2, 2))
	assert.Equal(t, 6, occurrences(6))
}

func TestCorrectionsReadAsSentences(t *testing.T) {
	for want, parts := range map[string][3]string{
		"indent: use two spaces, not tabs":  {"indent", "tabs", "two spaces"},
		"deploys: Always run the dry run":   {"deploys", "pushed at once", "Always run the dry run."},
		"缩进：使用空格，不要用制表符":                    {"缩进", "制表符", "空格"},
		"tests: use pytest":                 {"tests", "ran the whole suite with unittest", "pytest"},
		"emoji: avoid emoji in commit text": {"emoji", "emoji in commit text", ""},
	} {
		assert.Equal(t, want, Correction(entry.Correction, parts[0], parts[1], parts[2]).Text)
	}
}

func TestTheStoreFoldsSecondRowsAndLeavesOutSamples(t *testing.T) {
	c := read(Store, `[
		{"timestamp": "2026-03-15T12:30:00", "error_type": "ValueError", "error_message": "Test error: trial"},
		{"timestamp": "2026-04-01T12:30:00", "error_type": "KeyError", "error_message": "'port'", "context": {"traceback": "NoneType: None\n"}},
		{"type": "error_avoidance", "timestamp": "2026-04-01T12:30:00", "error_type": "KeyError", "error_message": "'port'", "prevention": "Avoid 'port'"},
		{"type": "error_avoidance", "timestamp": "2026-04-02T12:30:00", "error_type": "OSError", "error_message": "disk full", "prevention": "Avoid disk full"},
		{"timestamp": "2026-04-02T12:31:00", "session_id": "a", "success_patterns": ["successful_completion"]}]`)
	require.Equal(t, []string{"'port'", "disk full"}, texts(c))
	assert.Equal(t, "KeyError: 'port'", c.Entries[0].Output)
	assert.Empty(t, c.Entries[1].Fix)
	assert.Len(t, c.Skipped, 2)
}

func TestTheStoreLeavesOutSampleRecoveries(t *testing.T) {
	c := read(Store, `[
		{"timestamp": "2026-03-15T09:00:00", "recovery_method": "automatic_recovery"},
		{"timestamp": "2026-03-27T09:00:00", "recovery_method": "automatic_recovery"}]`)
	require.Len(t, c.Entries, 1)
	assert.Equal(t, 27, c.Entries[0].At.Local().Day())
	assert.Len(t, c.Skipped, 1)
}

func TestPreferencesOfAnyShape(t *testing.T) {
	for text, want := range map[string][]Preference{
		`{"tone": "direct", "version": 2, "updated_at": "2026-01-01", "emoji": false,}`:    {{"emoji", "false"}, {"tone", "direct"}},
		`{"preferences": {"reply": {"language": "中文", "avoid": ["tables", "apologies"]}}}`: {{"reply.avoid", "tables; apologies"}, {"reply.language", "中文"}},
		`{"tone": {"value": "direct", "confidence": 0.9}}`:                                 {{"tone", "direct"}},
		`{"preferences": [{"key": "tone", "value": "direct", "date": "2026-01-01"}]}`:      {{"tone", "direct"}},
		"// mine\n" + `{"_note": "draft", "reply": {"text": "plain", "length": "short"}}`:  {{"reply.length", "short"}, {"reply.text", "plain"}},
		`["No preamble"]`: {{"note-" + strings.ToLower(entry.Code("No preamble", 4)), "No preamble"}},
	} {
		assert.Equal(t, want, read(Preferences, text).Preferences, text)
	}
}

func TestCandidatesInYAMLJSONOrMarkdown(t *testing.T) {
	const summary = "simplify_and_harden:\n  task_id: T-7\n  learning_loop:\n    candidates:\n" +
		"      - {pattern_key: harden.bounds, severity: high, source_file: a.go, source_line: 4, suggested_rule: Check bounds first.}\n"
	for _, text := range []string{
		summary, "# Done\n\n```yaml\n" + summary + "```\n",
		`{"task_id":"T-7","learning_loop":{"candidates":[{"pattern_key":"harden.bounds","severity":"high","source_file":"a.go","source_line":4,"suggested_rule":"Check bounds first."}]}}`,
	} {
		require.Equal(t, Candidates, FormatOf([]byte(text)))
		c := read(Candidates, text)
		require.Len(t, c.Entries, 1, text)
		e := c.Entries[0]
		assert.Equal(t, []any{"harden.bounds", "T-7", entry.High, []string{"a.go:4"}, "simplify-and-harden"}, []any{e.PatternKey, e.Session, e.Priority, e.Files, e.Source})
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{trailOf(`"one"`), `[{"error_message": 1}]`, `{"a":{"b":{"c":{`, "}]", `{"entries":[}`, "learning_loop: {candidates: [{1: 2}]}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{Trail, Bus, Preferences, Logs, Registry, Store, Candidates} {
			for _, e := range read(format, text).Entries {
				assert.NotEmpty(t, e.Text)
				assert.NotEmpty(t, e.Imported.Key)
			}
		}
	})
}

func TestOnlyALaterVersionOfTheTrailIsWarnedOf(t *testing.T) {
	for version, warnings := range map[string]int{`2`: 0, `3`: 0, `"3.0"`: 0, `4`: 1, `10`: 1, `"3.2.2"`: 1} {
		assert.Len(t, read(Trail, `{"version": `+version+`, "entries": []}`).Warnings, warnings, version)
	}
}
