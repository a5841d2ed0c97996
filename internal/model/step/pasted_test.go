package step

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPastedOutputIsReplaced(t *testing.T) {
	for name, output := range map[string]string{
		"eslint":     "  12:5  error  Unexpected var, use let or const instead  no-var\n  14:1  warning  Do not nest  x",
		"in colour":  "  \x1b[2m12:5\x1b[22m  \x1b[31merror\x1b[39m  Never use var",
		"go":         "a/b.go:3:1: don't use underscores in Go names",
		"tsc":        "src/a.ts(3,1): error TS1005: Never use this",
		"ruff":       "E722 Do not use bare except\n --> a.py:3:1\n  |\n3 | except:",
		"clippy":     "warning: you should never do this\n  = help: use that instead",
		"python":     "Traceback (most recent call last):\n  File \"a.py\", line 1\nValueError: never pass None",
		"npm":        "npm WARN deprecated x@1: Do not use it",
		"git":        "remote: Never push here\r\nhint: use a branch instead",
		"log":        "2026-03-02 09:00:01 ERROR don't retry\n\n{\"msg\":\"never again\"}",
		"diff":       "@@ -1 +1 @@\n-- Never use npm.\n+- Always use pnpm.",
		"recall":     "qjn56g rule 2026-03-02 AGENTS.md:4\n  Never use npm.\nLRN-20260302-DDPTAW correction 2026-03-02\n  Never use npm.",
		"check":      "- Never use npm. [qjn56g]",
		"list":       "ID                   KIND        TEXT\nLRN-20260302-DDPTAW  correction  Never use npm.",
		"a proposal": "#1 qjn56g  promotion in AGENTS.md (open)\n  Evidence    Never use npm.",
	} {
		assert.Equal(t, "看看\n"+PasteMark+"\nnever do that", WithoutPastes("看看\n"+output+"\nnever do that"), name)
		assert.Empty(t, WithoutPastes(output), name)
	}
}

func TestAPersonsWordsAreNotTakenForOutput(t *testing.T) {
	for _, turn := range []string{
		"Note: always use pnpm", "Warning: never push to main", "main.go:12 should not panic", "the error: it hangs",
		"at 10:30", "1. lint\n2. test\n   - both", "- no emoji\n- short titles", "always run\n```\nmake check\n```",
		"ERROR HANDLING MUST NOT BE SKIPPED", "Nie rób tego nigdy więcej",
	} {
		assert.Equal(t, turn, WithoutPastes(turn))
	}
}
