package problem

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClassAndHintSurviveWrapping(t *testing.T) {
	for _, c := range []struct {
		name      string
		err       error
		exitCode  int
		explained string
	}{
		{"a plain error", fs.ErrClosed, 1, "file already closed"},
		{"a failure with no hint", Failed("no %s", "ledger"), 1, "no ledger"},
		{"a usage error", Usage("bad flag").Next("see %s", "--help"), 2, "bad flag; see --help"},
		{"a wrapped refusal", fmt.Errorf("approve: %w", Refused("stale").Next("reject it")), 3, "approve: stale; reject it"},
		{"the outer class and hint count", Failed("sync: %w", Refused("stale").Next("reject it")), 1, "sync: stale"},
	} {
		assert.Equal(t, c.exitCode, int(ClassOf(c.err)), c.name)
		assert.Equal(t, c.explained, Explain(c.err), c.name)
	}
	assert.ErrorIs(t, Failed("cannot read: %w", fs.ErrNotExist), fs.ErrNotExist)
}

func TestChooseTakesAnySpelling(t *testing.T) {
	choices := []string{"wont_fix", "claude-code"}
	for text, want := range map[string]string{
		"wont_fix": "wont_fix", " Won't Fix ": "wont_fix", "WONT-FIX": "wont_fix",
		"claude-code": "claude-code", "Claude Code": "claude-code", "": "",
	} {
		got, err := Choose("status", text, choices)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestAnUnknownWordListsTheChoices(t *testing.T) {
	choices := []string{"low", "high"}
	_, prefix := Choose("priority", "hi", choices)
	_, missing := Require("priority", " ", choices)
	_, oneOfSeveral := ChooseEach("priority", []string{"low", "urgent"}, choices)
	for word, err := range map[string]error{"hi": prefix, "(none)": missing, "urgent": oneOfSeveral} {
		assert.Equal(t, Misuse, ClassOf(err), word)
		assert.Equal(t, fmt.Sprintf("unknown priority %q; use one of: low, high", word), Explain(err))
	}
}
