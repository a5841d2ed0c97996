package secret

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachText calls visit with every string in a JSON value, and the name of its field.
func eachText(field string, value any, visit func(field, text string)) {
	switch value := value.(type) {
	case string:
		visit(field, value)
	case []any:
		for _, item := range value {
			eachText(field, item, visit)
		}
	case map[string]any:
		for name, item := range value {
			eachText(name, item, visit)
		}
	}
}

func TestQualityOfRedactionOnHistories(t *testing.T) {
	data := testenv.Data(t, ".")
	files, err := filepath.Glob(filepath.Join(data, "histories", "*", "sessions", "*.jsonl"))
	require.NoError(t, err)
	commands := map[string]bool{}
	lines := map[string]bool{}
	changed := map[string]bool{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range bytes.Lines(content) {
			var record any
			if json.Unmarshal(line, &record) != nil {
				continue
			}
			eachText("", record, func(field, text string) {
				if field == "command" || field == "arguments" {
					commands[text] = true
				}
				for line := range strings.Lines(text) {
					lines[line] = true
				}
				for line := range strings.Lines(builtIn.Redact(text)) {
					if strings.Contains(line, MarkerOpen) {
						changed[line] = true
					}
				}
			})
		}
	}
	for command := range commands {
		assert.Equal(t, command, builtIn.Redact(command))
	}
	for line := range changed {
		at := strings.Index(line, MarkerOpen)
		t.Logf("%q", line[max(at-80, 0):min(len(line), at+60)])
	}
	t.Logf("%d commands; %d of %d distinct lines changed", len(commands), len(changed), len(lines))
}
