package merge

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/slot"
)

// block writes slots given as "id=body".
func block(slots ...string) string {
	text := "<!-- hone:begin -->\n<!-- prettier-ignore-start -->\n" +
		"<!-- markdownlint-capture --><!-- markdownlint-disable -->\n## Learned rules\n"
	for _, s := range slots {
		id, body, _ := strings.Cut(s, "=")
		if body != "" {
			body += "\n"
		}
		text += "<!-- hone:" + id + " -->\n" + body + "<!-- /hone:" + id + " -->\n"
	}
	return text + "<!-- markdownlint-restore -->\n\n<!-- prettier-ignore-end -->\n\n<!-- hone:end -->\n"
}

const (
	missing = "(no file)"
	intro   = "# Agents\n\nBe careful.\n"
	log     = "memory/2026-03-02.md"
	day     = "# 2026-03-02\n"
)

func versions(name, base, ours, theirs string) File {
	content := func(text string) []byte {
		if text == missing {
			return nil
		}
		return []byte(text)
	}
	return File{Name: name, Base: content(base), Ours: content(ours), Theirs: content(theirs)}
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func digest(line string) string {
	return "\n<!-- hone:digest -->\n" + line + "\n<!-- /hone:digest -->\n"
}

func TestMerges(t *testing.T) {
	for name, c := range map[string]struct{ file, base, ours, theirs, want string }{
		"two first rules":              {"AGENTS.md", intro, intro + "\n" + block("a=- A"), intro + "\n" + block("b=- B"), intro + "\n" + block("b=- B", "a=- A")},
		"two new files":                {"USER.md", missing, block("a=- A"), block("b=- B"), block("b=- B", "a=- A")},
		"a rule beside added prose":    {"AGENTS.md", intro, intro + "More.\n", intro + "\n" + block("b=- B"), intro + "More.\n\n" + block("b=- B")},
		"a revert beside a rule":       {"AGENTS.md", block("a=- A"), block("a="), block("a=- A", "b=- B"), block("a=", "b=- B")},
		"pruned markers stay away":     {"AGENTS.md", block("a="), block("c=- C"), block("a=", "b=- B"), block("b=- B", "c=- C")},
		"a revert outranks an edit":    {"AGENTS.md", block("a=- A"), block("a=- Reworded"), block("a="), block("a=")},
		"no final newline":             {"AGENTS.md", "Text", "Text\nMore", "Text\n\n" + block("b=- B"), "Text\nMore\n\n" + block("b=- B")},
		"saved on Windows":             {"AGENTS.md", intro, "\ufeff" + crlf(intro+"More.\n"), "# Rules\n\nBe careful.\n", "\ufeff" + crlf("# Rules\n\nBe careful.\nMore.\n")},
		"mixed line endings":           {"SOUL.md", "a\nb\nc\n", "a\r\nb\r\nc\nd\n", "a\nB\nc\n", "a\r\nB\nc\nd\n"},
		"neighbouring lines":           {"SOUL.md", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		"memory gathers":               {"MEMORY.md", "- a\n", "- a\n- ours\n", "- a\n- theirs\n", "- a\n- theirs\n- ours\n"},
		"logs begun apart":             {log, missing, day + "\n## 09:00\n\nours\n", day + "\n## 09:00\n\ntheirs\n", day + "\n## 09:00\n\ntheirs\n\n## 09:00\n\nours\n"},
		"digests stay whole":           {log, day + digest("0"), day + digest("0") + digest("1"), day + digest("0") + digest("2"), day + digest("0") + digest("2") + digest("1")},
		"one digest on both":           {log, day, day + digest("0") + digest("1"), day + digest("0") + digest("2"), day + digest("0") + digest("2") + digest("1")},
		"a line keeps its own heading": {log, "## A\n", "## A\n- ours\n", "## A\n## B\n- theirs\n", "## A\n- ours\n## B\n- theirs\n"},
		"keys of the mirror":           {PreferencesMirror, `{"a": 1, "b": 2}`, `{"a": 3, "b": 2}`, `{"a": 1}`, `{"a": 3}`},
		"a note inside the block": {"AGENTS.md", block("a=- A"),
			strings.Replace(block("a=- A", "c=- C"), "<!-- hone:c", "Mine:\n<!-- hone:c", 1), block("a=- A", "b=- B"),
			strings.Replace(block("a=- A", "b=- B", "c=- C"), "<!-- hone:c", "Mine:\n<!-- hone:c", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			f := versions(c.file, c.base, c.ours, c.theirs)
			merged, err := f.Merge()
			require.NoError(t, err)
			assert.Equal(t, c.want, string(merged))

			f.Ours = merged
			again, err := f.Merge()
			require.NoError(t, err)
			assert.Equal(t, c.want, string(again), "a recovery may merge twice")
		})
	}
}

func TestConflicts(t *testing.T) {
	for name, c := range map[string]struct{ file, base, ours, theirs string }{
		"one line":              {"MEMORY.md", "a\n", "b\n", "c\n"},
		"two orders":            {"AGENTS.md", intro, intro + "Use tabs.\n", intro + "Use spaces.\n"},
		"files begun apart":     {"USER.md", missing, "# User\nName: A\n", "# User\nName: B\n"},
		"one rule":              {"AGENTS.md", block("a=- A"), block("a=- B"), block("a=- C")},
		"changed and deleted":   {"SOUL.md", "a\n", "b\n", missing},
		"UTF-16":                {"SOUL.md", "a\n", "\xff\xfea\x00\n\x00", "a\nb\n"},
		"another program's key": {PreferencesMirror, `{"a": 1}`, `{"a": 2}`, `{"a": 3}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := versions(c.file, c.base, c.ours, c.theirs)
			_, err := f.Merge()
			require.ErrorContains(t, err, c.file)
			for keep, want := range map[Keep][]byte{Mine: f.Ours, Theirs: f.Theirs} {
				f.Keep = keep
				merged, err := f.Merge()
				require.NoError(t, err)
				assert.Equal(t, want, merged)
			}
		})
	}
}

func TestARuleThatOneSideMadeAndRemovedStaysOut(t *testing.T) {
	f := versions("AGENTS.md", block(), block("a=- A"), block())
	f.OursMade = map[string]bool{"a": true}
	f.TheirsMade = map[string]bool{"a": true}
	merged, err := f.Merge()
	require.NoError(t, err)
	assert.Equal(t, block("a="), string(merged))
}

func TestAnUncommittedEditNeverGivesWay(t *testing.T) {
	f := versions("AGENTS.md", block("a=- A"), block("a=- Reworded"), block("a="))
	f.Uncommitted = true
	_, err := f.Merge()
	assert.ErrorContains(t, err, "rule a")
}

// FuzzMerge checks that a merge keeps the markers readable, and loses no line that either side added.
func FuzzMerge(f *testing.F) {
	f.Add(intro, "Ours.\n", "Theirs.\n", true)
	f.Add("```\nunclosed", "\n## Ours", "\n\n", false)
	f.Add("", "a\n\nb\n", "a\n\nc\n", true)
	f.Fuzz(func(t *testing.T, base, ourTail, theirTail string, isLog bool) {
		name := map[bool]string{true: log, false: "AGENTS.md"}[isLog]
		if strings.Contains(base+ourTail+base+theirTail, "hone:") || strings.ContainsAny(base+ourTail+theirTail, "\ufeff") {
			return
		}
		base += "\n"
		ours, ourErr := slot.Attach([]byte(base+ourTail), []slot.Loose{{ID: "a", Body: "- A"}})
		theirs, theirErr := slot.Attach([]byte(base+theirTail), []slot.Loose{{ID: "b", Body: "- B"}})
		merged, err := File{Name: name, Base: []byte(base), Ours: ours, Theirs: theirs}.Merge()
		if ourErr != nil || theirErr != nil || err != nil {
			return
		}
		file, err := slot.Parse(merged)
		require.NoError(t, err)
		require.Len(t, file.Slots, 2)
		for line := range strings.Lines(ourTail + "\n" + theirTail) {
			require.Contains(t, string(merged), strings.TrimSpace(line))
		}
	})
}
