package jsonedit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var layouts = map[string]string{
	"empty":          "{}\n",
	"indented":       "{\n  \"z\": 1,\n  \"a\": {\n    \"list\": [\n      \"x\"\n    ]\n  }\n}\n",
	"one line":       `{"z":1,"a":{"list":["x"]}}`,
	"windows":        "\ufeff{\r\n\t\"z\": 1.50\r\n}",
	"comments":       "// mine\n{\n  z: 'it\\'s', // why\n  a: {\n    /* c */ list: ['x',],\n    n: +.5 // last\n  },\n}\n",
	"only a comment": "{\n  a: { // nothing yet\n  }\n}\n",
}

func TestRemoveUndoesSetAndAppend(t *testing.T) {
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			text, err := Set([]byte(layout), []string{"a", "b", "c"}, "<on>")
			require.NoError(t, err)
			text, err = Append(text, []string{"a", "list"}, "y")
			require.NoError(t, err)
			root, err := Read(text)
			require.NoError(t, err, "%s", text)
			assert.Equal(t, `"<on>"`, root.Get("a", "b", "c").Raw())
			list := root.Get("a", "list").Children()
			assert.Equal(t, "y", list[len(list)-1].Text())
			if strings.Contains(layout, "\r") {
				assert.Equal(t, strings.Count(string(text), "\n"), strings.Count(string(text), "\r\n"))
			}

			text, err = Remove(text, []string{"a", "list", list[len(list)-1].Key})
			require.NoError(t, err)
			text, err = Remove(text, []string{"a", "b", "c"})
			require.NoError(t, err)
			assert.Equal(t, layout, string(text))
		})
	}
}

func TestNewValuesFollowTheLayout(t *testing.T) {
	text, err := Set([]byte("{\n\ta: 1 // why\n}"), []string{"b", "c"}, true)
	require.NoError(t, err)
	assert.Equal(t, "{\n\ta: 1, // why\n\t\"b\": {\n\t\t\"c\": true\n\t}\n}", string(text))
}

func TestRemoveLeavesACommentOnItsOwnLine(t *testing.T) {
	text, err := Remove([]byte("{a: 1, // why\n b: 2}"), []string{"b"})
	require.NoError(t, err)
	assert.Equal(t, "{a: 1 // why\n }", string(text))
}

func TestAValueOfAnotherShapeIsNotOverwritten(t *testing.T) {
	_, err := Set([]byte(`{"a": [1]}`), []string{"a", "b"}, 1)
	assert.EqualError(t, err, "a is not an object")
	_, err = Append([]byte(`{"a": "x"}`), []string{"a"}, 1)
	assert.EqualError(t, err, "a is not a list")
}

func TestStringsAndErrors(t *testing.T) {
	root, err := Read([]byte(`['C:\\x \'q\' "\x41\u4e2d\/', "\\"]`))
	require.NoError(t, err)
	assert.Equal(t, `C:\x 'q' "A中/`, root.Get("0").Text())
	assert.Equal(t, `\`, root.Get("1").Text())

	for text, want := range map[string]string{
		"{\n a: 1\n b: 2}": "line 3: expected a comma or }", "{a: nope}": "line 1: expected a value",
		"{\n'a": "line 2: expected a closing quote", "{} x": "line 1: expected the end of the file", "[": "line 1: expected a value",
	} {
		_, err := Read([]byte(text))
		assert.EqualError(t, err, want, text)
	}
}

func FuzzEdits(f *testing.F) {
	for _, layout := range layouts {
		f.Add([]byte(layout))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root, err := Read(text)
		if err != nil || !root.IsObject() {
			return
		}
		results := [][]byte{}
		if added, err := Set(text, []string{"a", "new"}, 1); err == nil {
			results = append(results, added)
		}
		for _, member := range root.Children() {
			removed, err := Remove(text, []string{member.Key})
			require.NoError(t, err)
			results = append(results, removed)
		}
		for _, result := range results {
			_, err := Read(result)
			require.NoError(t, err, "%q", result)
			require.True(t, json.Valid(result) || !json.Valid(text), "%q", result)
		}
	})
}
