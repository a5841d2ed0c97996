package codex

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

func readAll(t *testing.T, lines ...string) (steps []step.Step) {
	t.Helper()
	reader := transcript.NewReader("file")
	for _, line := range lines {
		found, err := reader.Read([]byte(line), readLine)
		require.NoError(t, err, line)
		steps = append(steps, found.Steps...)
	}
	return steps
}

func scriptLine(id, script string) string {
	return fmt.Sprintf(`{"payload":{"type":"custom_tool_call","name":"exec","call_id":%q,"input":%q}}`, id, script)
}

func outputLine(id, ending string, printed ...string) string {
	blocks := []map[string]string{{"type": "input_text", "text": ending + "\nWall time 1 seconds\nOutput:\n"}}
	for _, text := range printed {
		blocks = append(blocks, map[string]string{"type": "input_text", "text": text})
	}
	output, _ := json.Marshal(blocks)
	return fmt.Sprintf(`{"payload":{"type":"custom_tool_call_output","call_id":%q,"output":%s}}`, id, output)
}

func TestCallsInScripts(t *testing.T) {
	const (
		done     = "Script completed"
		failed   = `{"exit_code":2,"output":"broken"}`
		wait     = `{"payload":{"type":"function_call","name":"wait","call_id":"w","arguments":"{\"cell_id\":\"4\"}"}}`
		itemised = `{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"x","command":["make"],"exit_code":2}}}`
	)
	one := scriptLine("a", `const r = await tools.exec_command({cmd:"make",workdir:"/p"}); text(r.output)`)
	two := scriptLine("a", `await Promise.all([tools.exec_command({"cmd": "echo \"tools.x(\""}), tools.exec_command({cmd:'make'})])`)
	patch := scriptLine("a", `const p = "*** Begin Patch\n*** Update File: x.c\n+tools.get(1)"; await tools.apply_patch(p)`)
	poll := scriptLine("b", `await tools.write_stdin({session_id:7,chars:""})`)
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a result as JSON":     {[]string{one, outputLine("a", done, failed)}, "make 2 broken"},
		"a status as text":     {[]string{one, outputLine("a", done, "broken", "EXIT=3")}, "make 3 broken"},
		"no status":            {[]string{one, outputLine("a", done, "built")}, "make 0 built"},
		"a complaint":          {[]string{one, outputLine("a", done, "zsh:1: command not found: make")}, "make 1 zsh:1: command not found: make"},
		"an error in a log":    {[]string{one, outputLine("a", done, "a\nerror: old\nb")}, "exec 0 a\nerror: old\nb"},
		"two commands":         {[]string{two, outputLine("a", done, `{"exit_code":0,"output":"x"}`, failed)}, `echo "tools.x(" 0 x; make 2 broken`},
		"one output for two":   {[]string{two, outputLine("a", done, "x")}, "exec 0 ; exec 0 "},
		"a cell":               {[]string{one, outputLine("a", "Script running with cell ID 4"), wait, outputLine("w", done, failed)}, "make 2 broken"},
		"a process":            {[]string{one, outputLine("a", done, `{"session_id":7,"output":""}`), poll, outputLine("b", done, failed)}, "make 2 broken"},
		"a patch":              {[]string{patch, outputLine("a", done, "{}")}, "apply_patch x.c 0 "},
		"a patch that failed":  {[]string{patch, outputLine("a", "Script failed", "Script error:\napply_patch failed")}, "apply_patch x.c 1 apply_patch failed"},
		"a fault in a script":  {[]string{one, outputLine("a", "Script failed", "Script error:\nSyntaxError")}, ""},
		"an event of its own":  {[]string{one, itemised, outputLine("a", done, failed)}, "make 2 "},
		"a script that is cut": {[]string{scriptLine("a", `tools.exec_command({cmd:"`), outputLine("a", done)}, "exec_command 0 "},
	} {
		var got []string
		for _, s := range readAll(t, c.lines...) {
			got = append(got, fmt.Sprintf("%s %d %s", s.String(), s.Exit, s.Output))
		}
		assert.Equal(t, c.want, strings.Join(got, "; "), name)
	}
}

func TestAForksCopiedHistoryBelongsToItsParent(t *testing.T) {
	var got []string
	for _, s := range readAll(t,
		`{"type":"session_meta","payload":{"id":"0195","forked_from_id":"0191"}}`,
		`{"type":"session_meta","payload":{"id":"0191"}}`,
		`{"payload":{"type":"task_started","turn_id":"0192"}}`,
		`{"payload":{"type":"user_message","message":"old"}}`,
		`{"payload":{"type":"task_started","turn_id":"0196"}}`,
		`{"payload":{"type":"user_message","message":"new"}}`,
	) {
		got = append(got, s.Session+" "+s.Text)
	}
	assert.Equal(t, []string{"0191 old", "0195 new"}, got)
}

func TestThePromptOfCodexExecIsNotKept(t *testing.T) {
	for source, want := range map[string]int{"exec": 0, "cli": 1, "vscode": 1} {
		header := `{"type":"session_meta","payload":{"id":"s","source":"` + source + `"}}`
		assert.Len(t, readAll(t, header, `{"payload":{"type":"user_message","message":"Never use emoji."}}`), want, source)
	}
}
