package slot_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/slot"
)

const (
	begin = "<!-- hone:begin -->\n<!-- prettier-ignore-start -->\n" +
		"<!-- markdownlint-capture --><!-- markdownlint-disable -->\n## Learned rules\n"
	end = "<!-- markdownlint-restore -->\n\n<!-- prettier-ignore-end -->\n\n" + oldEnd
	// Format 1 wrote no directives.
	oldBegin = "<!-- hone:begin -->\n## Learned rules\n"
	oldEnd   = "<!-- hone:end -->\n"
	block    = begin + "<!-- hone:k1 -->\n- Rule.\n<!-- /hone:k1 -->\n" + end
)

func pair(id, body string) string {
	return "<!-- hone:" + id + " -->\n" + body + "<!-- /hone:" + id + " -->\n"
}
func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func cr(text string) string { return strings.ReplaceAll(text, "\n", "\r") }

func add(content []byte, id, body string, within int) ([]byte, error) {
	arranged, err := slot.Arrange(content, slot.Layout{Reserve: []string{id}, Within: within})
	if err != nil {
		return nil, err
	}
	return slot.Fill(arranged, []slot.Edit{{ID: id, To: body}})
}

func TestAddingARule(t *testing.T) {
	fenced := "```md\n" + block + "```\n"
	for name, c := range map[string]struct {
		before, after string
		within        int
	}{
		"no file":               {"", block, 0},
		"at the end":            {"# T\n", "# T\n\n" + block, 0},
		"no final newline":      {"# T", "# T\n\n" + block, 0},
		"CRLF":                  {crlf("# T\ntext\n"), crlf("# T\ntext\n\n" + block), 0},
		"BOM and invalid UTF-8": {"\xef\xbb\xbf# T\x92\n\n", "\xef\xbb\xbf# T\x92\n\n" + block, 0},
		"markers in a fence":    {fenced, fenced + "\n" + block, 0},
		"markers as code":       {"    <!-- hone:begin -->\n", "    <!-- hone:begin -->\n\n" + block, 0},
		"unclosed fence":        {"# T\n```\ncode\n", "# T\n\n" + block + "\n```\ncode\n", 0},
		"an existing block":     {begin + pair("j1", "- Old.\n") + end + "after", begin + pair("j1", "- Old.\n") + pair("k1", "- Rule.\n") + end + "after", 0},
		"a block of format 1":   {oldBegin + pair("j1", "- Old.\n") + oldEnd, begin + pair("j1", "- Old.\n") + pair("k1", "- Rule.\n") + end, 0},
		"a block saved with CR": {cr("# T\n" + begin + pair("j1", "- Old.\n") + end), cr("# T\n" + begin + pair("j1", "- Old.\n") + pair("k1", "- Rule.\n") + end), 0},
		"LF after such a block": {cr(begin+end) + "more\n", cr(block) + "more\n", 0},
		"a stray CR":            {"a\rb\n", "a\rb\n\n" + block, 0},
		"near the top":          {"---\na: b\n---\n# T\nIntro.\n\n## S\n", "---\na: b\n---\n# T\nIntro.\n\n" + block + "\n## S\n", 500},
		"top, after a BOM":      {"\xef\xbb\xbftext\n", "\xef\xbb\xbf" + block + "\ntext\n", 500},
		"above another tool's":  {"# T\n<!-- x:start -->\n## Theirs\n", "# T\n\n" + block + "\n<!-- x:start -->\n## Theirs\n", 500},
	} {
		t.Run(name, func(t *testing.T) {
			after, err := add([]byte(c.before), "k1", "- Rule.", c.within)
			require.NoError(t, err)
			assert.Equal(t, c.after, string(after))
		})
	}
}

func TestABlockThatTheHostCutsGetsNoMoreRules(t *testing.T) {
	late := strings.Repeat("filler\n", 200) + begin + pair("j1", "- Old.\n") + end
	after, err := add([]byte(late), "k1", "- Rule.", 500)
	require.NoError(t, err)
	assert.Equal(t, block+"\n"+late, string(after))
}

func TestOnlyEmptyPairsArePruned(t *testing.T) {
	before := begin + pair("a1", "") + pair("b1", "- Kept.\n") + pair("c1", "") + end
	after, err := slot.Arrange([]byte(before), slot.Layout{Prune: []string{"a1", "b1"}})
	require.NoError(t, err)
	assert.Equal(t, begin+pair("b1", "- Kept.\n")+pair("c1", "")+end, string(after))
}

func TestFillLeavesAnEditedRule(t *testing.T) {
	_, err := slot.Fill([]byte(block), []slot.Edit{{ID: "k1", From: "- Other."}})
	assert.EqualError(t, err, "lines 5-7: rule k1 was edited by hand")
}

func TestABodyCannotForgeAMarker(t *testing.T) {
	_, err := add(nil, "k1", "- a\n<!-- /hone:k1 -->\n<!-- hone:k2 -->", 0)
	assert.Error(t, err)
}

func TestDamageNamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"x\n" + begin:                           "line 2: <!-- hone:begin --> has no <!-- hone:end -->",
		"x\n" + pair("k1", "") + end:            "line 2: <!-- hone:k1 --> has no <!-- hone:begin -->",
		begin + "<!-- hone:k1 -->\n" + end:      "line 5: <!-- hone:k1 --> has no <!-- /hone:k1 -->",
		begin + pair("k1", "") + pair("k1", ""): "line 7: <!-- hone:k1 --> appears twice",
		begin + "<<<<<<< HEAD\n" + end:          "line 5: a merge left conflict markers",
	} {
		_, err := slot.Parse([]byte(content))
		assert.ErrorContains(t, err, want)
	}
}

func TestKeepBothSides(t *testing.T) {
	conflict := func(ours, theirs string) string {
		return "<<<<<<< HEAD\n" + ours + "=======\n" + theirs + ">>>>>>> other\n"
	}
	a := pair("a1", "- A.\n")
	b := pair("b1", "- B.\n")

	mended, ok := slot.KeepBothSides([]byte(begin + conflict(a, b) + end))
	require.True(t, ok)
	assert.Equal(t, begin+a+b+end, string(mended))

	mended, ok = slot.KeepBothSides([]byte(conflict("\n"+begin+a+end+"||||||| base\n", "\n"+begin+b+end)))
	require.True(t, ok, "each side started a block, shown in the diff3 style")
	assert.Equal(t, "\n"+begin+a+end+"\n"+begin+b+end, string(mended))

	for name, content := range map[string]string{
		"two wordings of one rule": begin + pair("a1", conflict("- A.\n", "- B.\n")) + end,
		"the user's own text":      conflict("mine\n", "theirs\n") + begin + conflict(a, b) + end,
		"no conflict":              block,
	} {
		_, ok := slot.KeepBothSides([]byte(content))
		assert.False(t, ok, name)
	}
}

func isSubsequence(part, whole []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func FuzzEditing(f *testing.F) {
	for _, seed := range []string{"", "# T\r\ntext", "\xef\xbb\xbf---\n---\n", "```\n" + block, "~~~\n```\n~~~\n", block + block, cr(block), cr(block) + "\n", begin + end, "- ```\n  x\n  ```\n\xff"} {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed), true)
	}
	f.Fuzz(func(t *testing.T, content []byte, overCap bool) {
		const id, body = "fuzzed", "- A rule."
		before, err := slot.Parse(content)
		if err != nil || bytes.Contains(content, []byte(id)) {
			return
		}
		layout := slot.Layout{Reserve: []string{id}}
		if overCap {
			layout.Within = 400
		}
		arranged, err := slot.Arrange(content, layout)
		require.NoError(t, err)
		assert.True(t, isSubsequence(content, arranged), "the user's bytes must all survive, in order")
		again, err := slot.Arrange(arranged, layout)
		require.NoError(t, err)
		assert.Equal(t, arranged, again)

		filled, err := slot.Fill(arranged, []slot.Edit{{ID: id, To: body}})
		require.NoError(t, err)
		after, err := slot.Parse(filled)
		require.NoError(t, err)
		assert.Len(t, after.Slots, len(before.Slots)+1)

		emptied, err := slot.Fill(filled, []slot.Edit{{ID: id, From: body}})
		require.NoError(t, err)
		assert.Equal(t, arranged, emptied)
	})
}

func TestEachCloneAddsRulesAtAPlaceOfItsOwn(t *testing.T) {
	order := func(writer slot.Writer) (ids string) {
		before := begin + pair("a", "- A.\n") + pair("b", "- B.\n") + pair("c", "- C.\n") + end
		after, err := slot.Arrange([]byte(before), slot.Layout{Reserve: []string{"x"}, Writer: writer})
		require.NoError(t, err)
		file, err := slot.Parse(after)
		require.NoError(t, err)
		for _, s := range file.Slots {
			ids += s.ID
		}
		return ids
	}
	assert.Equal(t, "abcx", order(slot.Writer{}))
	assert.Equal(t, "abxc", order(slot.Writer{Clone: "1", Slots: []string{"b", "a"}}))
	newcomers := map[string]bool{}
	for _, clone := range strings.Split("0123456789", "") {
		newcomers[order(slot.Writer{Clone: clone})] = true
	}
	assert.Equal(t, map[string]bool{"xabc": true, "axbc": true, "abxc": true}, newcomers)
}
