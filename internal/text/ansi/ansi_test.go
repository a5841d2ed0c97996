package ansi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStrip(t *testing.T) {
	for input, want := range map[string]string{
		"plain 文字":                                    "plain 文字",
		"\x1b[1;31mred\x1b[0m\x1b[K":                  "red",
		"\x1b]0;title\atext":                          "text",
		"\x1b]8;;file:///a\x1b\\link\x1b]8;;\x1b\\ x": "link x",
		"\x1b(Ba\x1b7b":                               "ab",
		"\x1b]unterminated\nnext":                     "\nnext",
		"cut\x1b[3":                                   "cut",
		"\x1b文\x1b":                                   "文",
	} {
		assert.Equal(t, want, Strip(input), "%q", input)
	}
}

func TestMeasure(t *testing.T) {
	for input, want := range map[string]Sequence{
		"":                  {},
		"\x00[1m":           {},
		"\x1b":              {Introducer: 1, Length: 1},
		"\x1b[31mred":       {Introducer: 2, Length: 5, Finished: true},
		"\u009b2Jdone":      {Introducer: 2, Length: 4, Finished: true},
		"\u009dtitle\u009c": {Introducer: 2, Length: 9, Finished: true},
		"\u0080text":        {Introducer: 2, Length: 2, Finished: true},
		"\x1b]title\nnext":  {Introducer: 2, Length: 7},
	} {
		assert.Equal(t, want, Measure(input), "%q", input)
	}
}

func TestColourCodes(t *testing.T) {
	for input, want := range map[string][]string{
		"a[0m \x1b[2J \x1b[":        nil,
		"\x1b[1;31mred\x1b[m\x1b[K": {"\x1b[1;31m", "\x1b[m", "\x1b[K"},
		`"\u001b[32mok\033[0m"`:     {`\u001b[32m`, `\033[0m`},
	} {
		var got []string
		for start, end := range ColourCodes(input) {
			got = append(got, input[start:end])
		}
		assert.Equal(t, want, got, "%q", input)
	}
}
