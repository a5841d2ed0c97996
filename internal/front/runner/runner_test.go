//go:build !windows

package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunEndsAsAShellWould(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "script")
	require.NoError(t, os.WriteFile(script, []byte("echo $1\n"), 0o755))
	text := filepath.Join(dir, "text")
	require.NoError(t, os.WriteFile(text, nil, 0o644))

	for _, c := range []struct {
		name           string
		words          []string
		exit           int
		stdout, stderr string
	}{
		{"input and output pass through", []string{"cat"}, 0, "typed", ""},
		{"one word is a shell line", []string{"echo no >&2; exit 3"}, 3, "", "no\n"},
		{"arguments are not expanded", []string{"echo", "$HOME;"}, 0, "$HOME;\n", ""},
		{"a script with no #! line", []string{script, "hello"}, 0, "hello\n", ""},
		{"ended by a signal", []string{"sh", "-c", "kill -TERM $$"}, 143, "", ""},
		{"not found", []string{"no-such-program"}, 127, "", "hone: no-such-program: command not found\n"},
		{"not executable", []string{text}, 126, "", "hone: " + text + ": Permission denied\n"},
	} {
		var stdout, stderr strings.Builder
		result := Run(c.words, Streams{In: strings.NewReader("typed"), Out: &stdout, Err: &stderr})
		assert.Equal(t, c.exit, result.Exit, c.name)
		assert.Equal(t, c.stdout, stdout.String(), c.name)
		assert.Equal(t, c.stderr, stderr.String(), c.name)
		assert.Contains(t, result.Output, c.stdout+strings.TrimSpace(strings.TrimPrefix(c.stderr, "hone: ")), c.name)
	}
}

func TestLongOutputIsPassedWholeAndRecordedByItsEnds(t *testing.T) {
	input := "first\n" + strings.Repeat("middle\n", keptEnd) + "last\n"
	var stdout, stderr strings.Builder
	recorded := Run([]string{"cat"}, Streams{In: strings.NewReader(input), Out: &stdout, Err: &stderr}).Output
	assert.Equal(t, len(input), stdout.Len())
	assert.LessOrEqual(t, len(recorded), 3*keptEnd+1)
	assert.Equal(t, "first\n", recorded[:6])
	assert.Equal(t, "last\n", recorded[len(recorded)-5:])
}
