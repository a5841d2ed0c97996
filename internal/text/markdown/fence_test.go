package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseFence(t *testing.T) {
	for line, want := range map[string]Fence{
		"```":           {Marks: "```"},
		"````md \r\n":   {Marks: "````", Language: "md"},
		"\t    ~~~ sh":  {Marks: "~~~", Language: "sh"},
		"- ```go":       {Marks: "```", Language: "go"},
		"~~~ `quoted`":  {Marks: "~~~", Language: "`quoted`"},
		"```inline```":  {},
		"``two":         {},
		"text then ```": {},
		"":              {},
	} {
		got, opens := ParseFence(line)
		assert.Equal(t, want, got, "%q", line)
		assert.Equal(t, want.Marks != "", opens, "%q", line)
	}
}

func TestScan(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []LineKind
	}{
		{"a block", "a\n```sh\n# b\n```\nc", []LineKind{Prose, Opening, Code, Closing, Prose}},
		{"a shorter fence is code", "````\n```\n`````", []LineKind{Opening, Code, Closing}},
		{"the other mark is code", "~~~\n```\n~~~", []LineKind{Opening, Code, Closing}},
		{"a fence with a language closes nothing", "```\n```sh\nx", []LineKind{Opening, Code, Code}},
		{"in a list, with CRLF", "- ```\r\n  x\r\n  ```\r\n", []LineKind{Opening, Code, Closing}},
	} {
		var scanner Scanner
		var got []LineKind
		for line := range strings.Lines(c.text) {
			got = append(got, scanner.Scan(line))
		}
		assert.Equal(t, c.want, got, c.name)
	}
}

func TestScanChat(t *testing.T) {
	var scanner Scanner
	for _, c := range []struct {
		line   string
		kind   LineKind
		before string
	}{
		{"run ```ls``` first", Prose, ""},
		{"it says ```error:", Opening, "it says "},
		{"no such file", Code, ""},
		{"exit 1``` why?", Closing, ""},
		{"about ~~~ ten", Prose, ""},
		{"~~~", Opening, ""},
		{"```", Code, ""},
	} {
		kind, before := scanner.ScanChat(c.line)
		assert.Equal(t, c.kind, kind, c.line)
		assert.Equal(t, c.before, before, c.line)
	}
}
