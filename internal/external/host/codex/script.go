package codex

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
	"hone/internal/text/failure"
)

// Some models call no tool directly. They give scriptTool a JavaScript program that calls tools.exec_command and others,
// and a rollout has only that program and what it printed. A script that takes long becomes a "cell", which waitTool polls.
const (
	scriptTool = "exec"
	waitTool   = "wait"
	shellTool  = "exec_command"
	pollTool   = "write_stdin"
	patchTool  = "apply_patch"
)

// scriptToken matches a call of a tool, the argument that says what the call acts on, or any other string, which is passed over.
var scriptToken = sync.OnceValue(func() *regexp.Regexp {
	const literal = `"(?:[^"\\]|\\.)*"?|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`"
	return regexp.MustCompile(`\btools\.(\w+)\(|["']?\b(cmd|session_id)["']?\s*:\s*(\d+|` + literal + `)|` + literal)
})

// scriptActions lists the calls that a script makes. A command that the script computes is left as a bare call of shellTool.
func scriptActions(script string) (actions []step.Action) {
	patch := ""
	for _, token := range scriptToken().FindAllStringSubmatch(script, -1) {
		tool := token[1]
		key := token[2]
		last := len(actions) - 1
		switch {
		case tool == patchTool && patch != "":
			patch = "" // The call was listed where its text stood.
		case tool != "":
			actions = append(actions, step.Action{Tool: tool})
		case key == "cmd" && last >= 0 && actions[last].Tool == shellTool && !isTemplate(token[3]):
			if command := strings.TrimSpace(unquote(token[3])); command != "" {
				actions[last] = step.Action{Command: command}
			}
		case key == "session_id" && last >= 0 && actions[last].Tool == pollTool:
			actions[last].Input = token[3]
		case strings.HasPrefix(token[0][1:], "*** Begin Patch"):
			action := step.ActionOf(patchTool, []byte(unquote(token[0])))
			if last >= 0 && actions[last] == (step.Action{Tool: patchTool}) {
				actions[last] = action
			} else {
				actions = append(actions, action)
				patch = token[0]
			}
		}
	}
	return actions
}

func isTemplate(literal string) bool {
	return strings.HasPrefix(literal, "`") && strings.Contains(literal, "${")
}

var unescape = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, `'`, "\\`", "`")

// unquote returns the text of a JavaScript string.
func unquote(literal string) (text string) {
	if json.Unmarshal([]byte(literal), &text) == nil {
		return text
	}
	return unescape.Replace(strings.TrimSuffix(literal[1:], literal[:1]))
}

// startScript notes each call of a script. The first has the script's own id.
func startScript(r *transcript.Reader, id, script string) {
	actions := scriptActions(script)
	if len(actions) == 0 {
		actions = []step.Action{{Tool: scriptTool}}
	}
	for i, action := range actions {
		callID := id
		if i > 0 {
			callID += "-call" + strconv.Itoa(i+1)
		}
		r.Start(callID, action)
		r.Pending[len(r.Pending)-1].Script = id
	}
}

// takeScript stops waiting for the calls of a script, and returns them.
func takeScript(r *transcript.Reader, script string) (calls []step.Step) {
	r.Pending = slices.DeleteFunc(r.Pending, func(p transcript.Pending) bool {
		isOfScript := script != "" && p.Script == script
		if isOfScript {
			calls = append(calls, p.Call)
		}
		return isOfScript
	})
	return calls
}

func cellName(number string) string { return "cell " + number }

// awaitScript notes that the output of a call of waitTool will report the calls of a cell.
func awaitScript(r *transcript.Reader, cell, waitID string) {
	for i := range r.Pending {
		if r.Pending[i].Script == cellName(cell) {
			r.Pending[i].Script = waitID
		}
	}
}

// finishScript reads a script's output: a head that says how it ended, then a block for each thing that it printed.
func finishScript(r *transcript.Reader, calls []step.Step, output transcript.Content) {
	var printed []string
	for _, block := range output {
		printed = append(printed, block.Text)
	}
	if len(printed) == 0 || r.Itemised {
		return
	}
	head, first, _ := strings.Cut(printed[0], "\nOutput:")
	printed[0] = strings.TrimSpace(first)
	if printed[0] == "" {
		printed = printed[1:]
	}
	ending, _, _ := strings.Cut(head, "\n")
	switch cell, isRunning := strings.CutPrefix(ending, "Script running with cell ID "); {
	case isRunning:
		for _, call := range calls {
			r.Pending = append(r.Pending, transcript.Pending{Call: call, Script: cellName(cell)})
		}
	case ending == "Script completed":
		finishScriptCalls(r, calls, printed)
	case ending == "Script failed":
		failScript(r, calls, strings.Join(printed, "\n"))
	}
}

// failScript records the call that threw an error, which names its tool. An error in the script itself teaches nothing about the work.
func failScript(r *transcript.Reader, calls []step.Step, printed string) {
	_, message, _ := strings.Cut(printed, "Script error:\n")
	for _, call := range calls {
		if strings.HasPrefix(message, cmp.Or(call.Tool, shellTool)+" ") {
			call.Exit = 1
			call.Output = message
			r.Emit(call)
			return
		}
	}
}

func finishScriptCalls(r *transcript.Reader, calls []step.Step, printed []string) {
	commands := 0
	for _, call := range calls {
		if hasStatus(call) {
			commands++
		}
	}
	results := commandResults(printed, commands)
	for _, call := range calls {
		switch {
		case !hasStatus(call):
			r.Emit(call)
		case len(results) == 0:
			// Its output cannot be told from that of the others, so only the use of the tool is known.
			call.Action = step.Action{Tool: scriptTool}
			r.Emit(call)
		default:
			finishScriptCommand(r, call, results[0])
			results = results[1:]
		}
	}
}

func hasStatus(call step.Step) bool {
	return call.Command != "" || call.Tool == shellTool || call.Tool == pollTool
}

// complaint matches a line with which a shell or a program says that it failed.
var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:ba|z)?sh(?::\d+)?: |(?i:error|fatal)(?:\[\w+\])?: |[\w-]+: .*No such file or directory|Unknown )`)
})

// finishScriptCommand records a command of a script. Most scripts print no status, and then the output must tell.
func finishScriptCommand(r *transcript.Reader, call step.Step, result callResult) {
	firstLine, _, _ := strings.Cut(result.output, "\n")
	lastLine := result.output[strings.LastIndexByte(result.output, '\n')+1:]
	switch {
	case result.exit.Given || result.process != "":
	case complaint().MatchString(firstLine) || complaint().MatchString(lastLine):
		result.exit = transcript.ExitStatus{Code: 1, Given: true}
	case call.Command != "" && failure.Diagnose(call.Command, result.output).Recognised:
		// The error may be in a file or a log that the command showed. It counts as neither a failure nor a success.
		call.Action = step.Action{Tool: scriptTool}
	}
	finishCall(r, call, result)
}

// commandResults finds the result of each of a script's commands, or none if they cannot be told apart.
func commandResults(printed []string, commands int) (results []callResult) {
	all := strings.Join(printed, "\n")
	for line := range strings.Lines(all) {
		if result, ok := printedAsJSON(line); ok {
			results = append(results, result)
		}
	}
	switch {
	case len(results) == commands:
		return results
	case commands == 1:
		return []callResult{printedAsText(all)}
	case len(printed) != commands:
		return nil
	}
	results = nil
	for _, text := range printed {
		results = append(results, printedAsText(text))
	}
	return results
}

// printedAsJSON reads a line on which a script printed a command's whole result.
func printedAsJSON(line string) (result callResult, ok bool) {
	var whole struct {
		Output  *string               `json:"output"`
		Exit    transcript.ExitStatus `json:"exit_code"`
		Process json.Number           `json:"session_id"`
	}
	if !strings.Contains(line, `"output":`) || transcript.Decode([]byte(line), &whole) != nil || whole.Output == nil {
		return result, false
	}
	return callResult{exit: whole.Exit, process: whole.Process.String(), output: *whole.Output}, true
}

// statusLine matches a line such as "exit=2" or "SESSION_ID=41", which a script may print after a command's output.
var statusLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(exit|session)(?:[ _]?(?:code|id))?[=:] ?(\d+|undefined|null)?$`)
})

func printedAsText(text string) (result callResult) {
	for {
		result.output = strings.TrimSpace(text)
		lastLine := strings.LastIndexByte(result.output, '\n') + 1
		match := statusLine().FindStringSubmatch(result.output[lastLine:])
		if match == nil {
			return result
		}
		text = result.output[:lastLine]
		switch number, err := strconv.Atoi(match[2]); {
		case err != nil:
		case strings.EqualFold(match[1], "exit"):
			result.exit = transcript.ExitStatus{Code: number, Given: true}
		default:
			result.process = match[2]
		}
	}
}
