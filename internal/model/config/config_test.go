package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/problem"
)

var spellings = []string{
	"apply: auto\npromote:\n  days: 10\nverify:\n  revert_unproven: true\n",
	"\ufeffapply: ' Auto'\r\npromote.days: '10'\r\nverify: {revert_unproven: \"YES\"}\r\n",
	"apply: auto\nage: {stale_days: &n 010}\npromote: {days: *n}\nverify.revert_unproven: on\nsecrets:\n",
}

var mistakes = map[string]string{
	"format: 1\napply: sometimes\n":                     "line 2: apply: want one of review, auto",
	"format: 1\npromote:\n  days: 1.5\n":                "line 3: promote.days: want a whole number",
	"format: 1\npromote: 3\n":                           "line 2: promote: want indented",
	"apply: auto\napply: review\n":                      "line 2: apply: is set twice",
	"format: 1\nsecrets:\n  patterns: ['(']\n":          "line 3: secrets.patterns",
	"format: 1\nsecrets:\n  exceptions: 'a*'\n":         "line 3: secrets.exceptions: `a*` matches empty text",
	"format: 1\npromote:\n\tdays: 3\n":                  `line 3: "\tdays: 3"`,
	"format: 1\nkind: project\napply:auto\nhost: codex": `line 3: "apply:auto"`,
	"format: 1\n<<<<<<< HEAD\napply: auto\n=======\n":   "line 2: \"<<<<<<< HEAD\": a merge conflict",
	"format: 2\napply: [a, new, shape]\n":               "format version 2",
	"- a list\n":                                        "line 1",
	"":                                                  "line 1",
}

func TestParseReadsEverySpelling(t *testing.T) {
	for _, content := range spellings {
		got, err := Parse([]byte(content))
		require.NoError(t, err, content)
		assert.Equal(t, []any{Auto, 10, true, []string(nil)}, []any{got.Apply, got.WindowDays, got.RevertUnproven, got.Unknown}, content)
	}
}

func TestParseNamesTheMistake(t *testing.T) {
	for content, want := range mistakes {
		_, err := Parse([]byte(content))
		assert.ErrorContains(t, err, want, content)
	}
	_, err := Parse([]byte(strings.Repeat("#", MaxBytes+1)))
	assert.Equal(t, problem.Refusal, problem.ClassOf(err))
}

func TestSetKeepsTheRest(t *testing.T) {
	got, err := Set([]byte("# mine\r\napply: review # why\r\nlater: kept\r\n"), "apply", "AUTO")
	require.NoError(t, err)
	assert.Equal(t, "# mine\r\napply: auto # why\r\nlater: kept\r\n", string(got))
}

func FuzzParse(f *testing.F) {
	for _, content := range spellings {
		f.Add([]byte(content))
	}
	for content := range mistakes {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		before, err := Parse(content)
		if err != nil {
			require.NotEmpty(t, problem.HintOf(err))
			return
		}
		changed, err := Set(content, "budget.block", "77")
		if err != nil {
			return
		}
		// Whoever saves the result parses it first, so an error here loses nothing.
		if after, err := Parse(changed); err == nil {
			require.Equal(t, 77, after.BlockBudget)
			require.Equal(t, before.SecretPatterns, after.SecretPatterns)
		}
	})
}
