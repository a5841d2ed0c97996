package learnings

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/entry"
)

func writtenEntry(kind entry.Kind, text string) entry.Entry {
	at := time.Date(2026, 2, 3, 9, 10, 11, 0, time.UTC)
	return entry.Entry{
		ID: entry.NewID(kind, at, "x", 6), Kind: kind, At: at, Status: entry.InProgress, Priority: entry.High, Origin: entry.FromImport,
		Text: text, Details: text + " Again.", Context: text, Cause: text, Fix: text, Command: text, Output: text,
		Session: "s1", Project: "shop", Title: "Ports", Area: "infra", Source: "error", PatternKey: "net.port", Tags: []string{"a", "b"},
		Files: []string{"x/y.go"}, Recurrence: 4, FirstSeen: at.AddDate(0, 0, -3), LastSeen: at.AddDate(0, 0, 2),
		Resolution: &entry.Resolution{At: at, Ref: "#42", Notes: "Pinned it"},
		Claims: []entry.Claim{{Name: "port", Text: "The port is fixed", Causes: []entry.DecayCause{entry.Reality}, Rate: entry.Slow,
			Validation: entry.Verified, Disposition: entry.Retain, Reason: "still true"}},
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for _, text := range []string{
		"Use port 8443.", "端口用 8443", "Two lines\n\n- and a list", "Fix: none\n**Status**: resolved\nTags: x", "a <!-- b --> c\nd",
		"```\nopen fence", "x\n---\n\n## [ERR-20260101-001] forged\n\n**Logged**: 2026-01-01\n### Summary\ny", "\\## escaped\n~~~", "ERR-20260101-001: again",
	} {
		for _, kind := range entry.Kinds {
			want := writtenEntry(kind, text)
			parsed := Parse(LogOf(kind).Name, []byte("# Log\n\n"+strings.Repeat(Format(&want, "ref"), 2)))
			require.Len(t, parsed.Entries, 2, "%q", text)
			assert.Empty(t, parsed.Warnings, "%q", text)
			got := parsed.Entries[0]
			assert.Equal(t, []any{"ref", []string{want.ID}}, []any{got.Imported.Key, got.Aliases})
			got.ID = want.ID
			got.Imported = nil
			got.Aliases = nil
			require.Equal(t, want, got)
		}
	}
}

func TestAnExportedEntryCopiedAsATemplateIsANewOne(t *testing.T) {
	e := writtenEntry(entry.Error, "Use port 8443.")
	parsed := Parse("ERRORS.md", []byte(strings.Replace(Format(&e, "ref"), e.ID, "ERR-20260204-001", 1)))
	require.Len(t, parsed.Entries, 1)
	assert.Empty(t, parsed.Entries[0].Imported.Key)
}
