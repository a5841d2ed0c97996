package capture

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/store/workspace"
	"hone/internal/text/secret"
)

// inMemory is as much of a workspace as reading a line needs.
func inMemory() *workspace.Workspace {
	return &workspace.Workspace{Secrets: &secret.Scanner{}, Options: workspace.Options{Now: time.Unix(1.8e9, 0)}}
}

var sameRun = []string{
	`{"type":"run","at":"2026-03-02T09:00:00Z","session":"7","command":"make","exit":2}`,
	`{"Type":" Run","at":"2026-03-02 10:00 +01:00","session":7,"command":"make","exit":"2","later":{}}`,
	`{"type":"run","at":1772442000,"session":"7","command":"make","exit_code":2.0}`,
	`{"type":"run","at":"1772442000000","session":"7","command":"make","exit":2,"output":null}`,
}

var badLines = map[string]string{
	`[{"type":"run"}]`:                          "one event a line",
	`{"type":"run",}`:                           "not valid JSON",
	`{"type":"chat"}`:                           "not run, user, log or reset",
	`{"type":"run"}`:                            "needs a command or a tool",
	`{"type":"run","command":["ls"]}`:           "command cannot be a JSON array",
	`{"type":"run","command":"ls","exit":"no"}`: "exit must be a whole number",
	`{"type":"user","at":"01/02/2026"}`:         "cannot read the time",
	`{"type":"log","text":"x"}`:                 "unknown kind",
	`{"type":"log","kind":"error","tag":"a"}`:   "the text is empty",
}

func TestARunInEverySpelling(t *testing.T) {
	for _, text := range sameRun {
		r, err := readLine(inMemory(), []byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, []any{"2026-03-02T09:00:00Z", "7", 2}, []any{r.step.At.UTC().Format(time.RFC3339), r.step.Session, r.step.Exit}, text)
	}
}

func TestABadLineSaysWhy(t *testing.T) {
	for text, want := range badLines {
		_, err := readLine(inMemory(), []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestALineInWindows1252(t *testing.T) {
	r, err := readLine(inMemory(), []byte("{\"type\":\"log\",\"kind\":\"insight\",\"text\":\"caf\xe9\"}"))
	require.NoError(t, err)
	assert.Equal(t, "café", r.entry.Text)
}

func TestOutputIsCutOnce(t *testing.T) {
	once := shorten(inMemory(), strings.Repeat("宽 line\n", 20000))
	assert.Contains(t, once, "hone cut about 167712 bytes")
	assert.Equal(t, once, shorten(inMemory(), once))
}

func FuzzReadLine(f *testing.F) {
	for _, text := range append(sameRun, `{"type":"user","text":"no, use pnpm"}`, `{"type":"log","kind":"insight","text":"PASSWORD=x9y8z7","tags":["a"]}`) {
		f.Add([]byte(text))
	}
	for text := range badLines {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := readLine(inMemory(), text)
		if err != nil {
			return
		}
		require.NotEmpty(t, r.source)
		_, err = json.Marshal([]any{r.step, r.entry})
		require.NoError(t, err, "what was read can be stored")
		if r.entry != nil {
			require.Empty(t, inMemory().Secrets.Find(r.entry.Text))
		}
	})
}
