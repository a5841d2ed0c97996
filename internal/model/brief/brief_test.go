package brief

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindAnswer(t *testing.T) {
	const lesson = `{"text":"Use {pnpm}.","sources":["t1"]}`
	const whole = `{"lessons":[` + lesson + `]}`
	for name, text := range map[string]string{
		"bare":                     whole,
		"in a fence":               "```json\n" + whole + "\n```",
		"in prose with brackets":   "I read [all] {7} pages, see [1]:\n" + whole + "\nThat's all [] {}.",
		"after a quoted example":   `The form is {"lessons":[]}. Mine: ` + whole,
		"a bare list":              "[" + lesson + "]",
		"in a host's envelope":     `{"type":"result","result":` + strconv.Quote("```\n"+whole+"\n```") + `}`,
		"in an envelope's outputs": `{"ok":true,"outputs":[{"text":` + strconv.Quote(whole) + `}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			answer, err := FindAnswer(text, "lessons")
			require.NoError(t, err)
			require.Len(t, answer.List("lessons"), 1)
			assert.JSONEq(t, lesson, string(answer.List("lessons")[0]))
		})
	}
}

func TestFindAnswerTellsAnEmptyListFromNonsense(t *testing.T) {
	for text, isAnswer := range map[string]bool{
		`{"lessons": []}`:                 true,
		" []\n":                           true,
		"":                                false,
		"Please run /login":               false,
		"No lessons [] here":              false,
		`{"lessons": "none"}`:             false,
		`{"error":{"type":"rate_limit"}}`: false,
		`{"lessons":[{"text":"a","sources":["t1"]},{"text":"cut of`: false,
		strings.Repeat("[", 100_000):                                false,
	} {
		_, err := FindAnswer(text, "lessons")
		assert.Equal(t, isAnswer, err == nil, "%.60q", text)
	}
}

func TestABrokenAnswerIsRefusedWholeWithItsFault(t *testing.T) {
	const start = "Here:\n{\"lessons\": [\n" + `{"text":"a","sources":["t1"]}`
	for text, fault := range map[string]string{
		start + ",\n]}":                  "line 4: invalid character ']'",
		start + `], "skills": [{"name":`: "line 3: it is cut off",
		start + `], "repeats": [],}`:     "line 3: invalid character '}'",
	} {
		_, err := FindAnswer(text, "lessons")
		assert.ErrorContains(t, err, fault)
	}
	answer, err := FindAnswer(`The form is {"lessons": [...]}. `+start+"]}", "lessons")
	require.NoError(t, err)
	assert.Len(t, answer.List("lessons"), 1)
}

func TestSourcesMayBeOneString(t *testing.T) {
	for _, given := range []string{`["a","b"]`, `"a, b"`} {
		var sources Sources
		require.NoError(t, json.Unmarshal([]byte(given), &sources))
		assert.Equal(t, Sources{"a", "b"}, sources)
	}
}

func TestPagesHoldEveryLineOnceWithinTheLimit(t *testing.T) {
	layout := Layout{Lists: []string{"even", "odd"}, Instructions: strings.Repeat("Read. ", 900), Reminder: "Go on."}
	var lines []Line
	for i := range 700 {
		lines = append(lines, NewLine(layout.Lists[i%2], strings.Repeat("界\"", i%90), strconv.Itoa(i)))
	}
	pages := layout.Pages(lines)
	require.Greater(t, len(pages), 3)
	shown := 0
	for i, page := range pages {
		var decoded struct {
			Page, Pages  int
			Instructions string
			Even, Odd    []string
		}
		require.NoError(t, json.Unmarshal(page.JSON(), &decoded))
		assert.LessOrEqual(t, len(page.JSON()), PageBytes)
		assert.Equal(t, []int{i + 1, len(pages)}, []int{decoded.Page, decoded.Pages})
		assert.Equal(t, i == 0, decoded.Instructions == layout.Instructions)
		assert.Equal(t, strconv.Itoa(shown), page.Keys()[0])
		shown += len(decoded.Even) + len(decoded.Odd)
	}
	assert.Equal(t, len(lines), shown)
	assert.JSONEq(t, `{"page":1,"pages":1,"instructions":"","a":[]}`, string(Layout{Lists: []string{"a"}}.Pages(nil)[0].JSON()))
}
