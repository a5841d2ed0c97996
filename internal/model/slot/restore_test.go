package slot_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/slot"
)

func TestAnEditIsNotAReformatting(t *testing.T) {
	for body, edited := range map[string]string{
		"- Use tabs.":           "- Never use tabs.",
		"- Keep n < 5.":         "- Keep n > 5.",
		"- Run `rm -r / tmp`.":  "- Run `rm -r /tmp`.",
		"- Ignore `*.log`.":     "- Ignore `_.log`.",
		"- Listen on port 8443": "",
	} {
		assert.False(t, slot.SameRule(body, edited), edited)
	}
}

func TestFindUnmarked(t *testing.T) {
	const rule = "- Run `make test` first."
	for content, want := range map[string]bool{
		"# T\n" + rule + "\n":               true,
		"1. Run `make test` first.\r\n":     true,
		"* Run `make\n  test` first.\n":     true,
		"Run `make test` first.":            true,
		rule + " Or do not.\n":              false,
		"```\n" + rule + "\n```\n":          false,
		begin + pair("z", rule+"\n") + end:  false,
		"- Run `make\n\n- test` first.\n\n": false,
	} {
		file, err := slot.Parse([]byte(content))
		require.NoError(t, err)
		_, found := file.FindUnmarked(rule)
		assert.Equal(t, want, found, content)
	}
}

func TestRestore(t *testing.T) {
	a := pair("a", "- A.\n")
	b := pair("b", "- B.\n")
	const above = "# T\n\n```\n<!-- hone:end -->\n```\n\n"
	whole := above + begin + a + b + end
	without := func(lines string) string {
		return above + regexp.MustCompile(`(?m)^`+lines+`.*\n`).ReplaceAllString(whole[len(above):], "")
	}
	for name, content := range map[string]string{
		"nothing lost":        whole,
		"a rule":              strings.Replace(whole, b, "", 1),
		"a rule's text":       without("- A"),
		"the block":           above,
		"hone's markers":      without("<!-- /?hone:"),
		"every comment":       without("(<!--|$)") + "",
		"the end marker":      without("<!-- hone:end"),
		"the begin marker":    without("<!-- hone:begin"),
		"one closing marker":  without("<!-- /hone:b"),
		"a rule pasted twice": above + begin + a + b + b + end,
	} {
		t.Run(name, func(t *testing.T) {
			rules := []slot.Edit{{ID: "a", To: "- A."}, {ID: "b", To: "- B."}}
			for _, ending := range []func(string) string{strings.Clone, crlf} {
				restored, err := slot.Restore([]byte(ending(content)), rules, slot.Layout{})
				require.NoError(t, err)
				assert.Equal(t, ending(whole), string(restored))
			}
		})
	}
}

func TestRestoreLeavesAConflictToAPerson(t *testing.T) {
	_, err := slot.Restore([]byte(begin+pair("a", "<<<<<<< HEAD\n- A.\n=======\n- B.\n>>>>>>> x\n")+end), nil, slot.Layout{})
	assert.ErrorContains(t, err, "conflict markers")
}
