package slot_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/slot"
)

var update = flag.Bool("update", false, "with HONE_FORMATTERS, record what the formatters do")

const recordingPath = "testdata/formatters.json"

// formatted is what the real tools made of one file.
type formatted struct {
	Input string `json:"input"`
	// Accepted says that markdownlint had no complaint about the input.
	Accepted bool `json:"accepted"`
	// Output is the file after `prettier --write --prose-wrap always` and `markdownlint --fix`.
	Output string `json:"output"`
}

func awkwardRules() map[string]string {
	return map[string]string{
		"a": "- Keep __init__.py and __main__.py empty, and ignore *.pyc and *.log.",
		"b": "- See https://example.com/docs_v2 or write to help@example.com for the port list.",
		"c": "- Run `make generate && make test` before each commit, since the `generated client code` is checked in and CI compares it.",
		"d": "- Use *short* names such as snake_case, a_ and _b; return Map<String, Int> from [x] & `List<Int>`.",
		"e": "- 用pnpm安装，不要用npm。",
	}
}

// formatterInputs returns files with the awkward rules, by name. Each was clean before it had them.
func formatterInputs(t *testing.T) map[string]string {
	var oldPairs string
	for _, id := range strings.Split("abcde", "") {
		oldPairs += pair(id, awkwardRules()[id]+"\n")
	}
	inputs := map[string]string{"format-1": "# Rules\n\n" + oldBegin + oldPairs + oldEnd}
	for name, c := range map[string]struct {
		before string
		within int
	}{
		"new-file":     {"", 0},
		"after-a-list": {"# Rules\n\n- Be kind.\n", 0},
		"near-the-top": {"---\ntitle: Rules\n---\n\nIntro.\n\n## Style\n\nBe brief.\n", 5000},
		"own-heading":  {"# Rules\n\n## Learned rules\n\n- Be kind.\n", 0},
		"own-settings": {"# Rules\n\n<!-- markdownlint-disable MD033 -->\n\n## Style\n\nPress <kbd>q</kbd>.\n", 5000},
	} {
		content := []byte(c.before)
		for _, id := range strings.Split("abcde", "") {
			var err error
			content, err = add(content, id, awkwardRules()[id], c.within)
			require.NoError(t, err)
		}
		inputs[name] = string(content)
	}
	return inputs
}

func readRecording(t *testing.T) (recording map[string]formatted) {
	content, err := os.ReadFile(recordingPath)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &recording))
	return recording
}

// TestRealFormatters needs HONE_FORMATTERS to name a folder in which `npm install prettier markdownlint-cli` was run.
func TestRealFormatters(t *testing.T) {
	installed := os.Getenv("HONE_FORMATTERS")
	if installed == "" {
		t.Skip("HONE_FORMATTERS is not set")
	}
	dir := t.TempDir()
	run := func(tool string, args ...string) (string, error) {
		cmd := exec.Command(filepath.Join(installed, "node_modules", ".bin", tool), args...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	inputs := formatterInputs(t)
	for name, input := range inputs {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".md"), []byte(input), 0o600))
	}
	complaints, _ := run("markdownlint", ".") // It exits 1 if it has any.
	out, err := run("prettier", "--write", "--prose-wrap", "always", ".")
	require.NoError(t, err, out)
	_, _ = run("markdownlint", "--fix", ".")
	results := map[string]formatted{}
	for name, input := range inputs {
		output, err := os.ReadFile(filepath.Join(dir, name+".md"))
		require.NoError(t, err)
		results[name] = formatted{input, !strings.Contains(complaints, name+".md"), string(output)}
	}
	if *update {
		var content strings.Builder
		encoder := json.NewEncoder(&content)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		require.NoError(t, encoder.Encode(results))
		require.NoError(t, os.WriteFile(recordingPath, []byte(content.String()), 0o600))
	}
	assert.Equal(t, readRecording(t), results)
}

func TestFormattersLeaveTheBlockAlone(t *testing.T) {
	recording := readRecording(t)
	for name, input := range formatterInputs(t) {
		result := recording[name]
		require.Equal(t, input, result.Input, "the block has changed: run TestRealFormatters with -update")
		assert.Equal(t, name != "format-1", result.Accepted, name)
		assert.Equal(t, name != "format-1", result.Output == input, name)
	}
}

func TestAReformattedRuleOfFormat1IsTheSameRule(t *testing.T) {
	content := []byte(readRecording(t)["format-1"].Output)
	file, err := slot.Parse(content)
	require.NoError(t, err)
	unmarked, err := slot.Parse([]byte(slot.WithoutMarkers(string(content))))
	require.NoError(t, err)
	for id, body := range awkwardRules() {
		found, _ := file.Find(id)
		assert.True(t, slot.SameRule(body, found.Body), "%q", found.Body)
		_, remains := unmarked.FindUnmarked(body)
		assert.True(t, remains, body)
		_, err = slot.Fill(content, []slot.Edit{{ID: id, From: body}})
		assert.NoError(t, err)
	}
}
