package transcript

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDecode(t *testing.T) {
	const deep = 1 << 20
	for name, c := range map[string]struct {
		line, text, problem string
	}{
		"plain":                         {line: `{"other":[{"a":"\""}],"content":"a\nb"}`, text: "a\nb"},
		"after a field of another type": {line: `{"type":7,"content":"a"}`, text: "a"},
		"a block of another shape":      {line: `{"content":[7,{"type":"text","id":7,"text":"a"}]}`, text: "a"},
		"half a surrogate pair":         {line: `{"content":"a\ud83d b"}`, text: "a\ufffd b"},
		"cut short":                     {line: `{"content":"a","type":"us`, problem: "not valid JSON"},
		"nested without end":            {line: `{"other":` + strings.Repeat("[", deep) + strings.Repeat("]", deep) + "}", problem: "max depth"},
	} {
		t.Run(name, func(t *testing.T) {
			var line struct {
				Type    string
				Content Content
			}
			if err := Decode([]byte(c.line), &line); c.problem == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.problem)
			}
			assert.Equal(t, c.text, line.Content.Text())
		})
	}
}
