package gemini

import (
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/step"
)

// refusals start the error of a call that the user, a policy or a hook kept from running.
var refusals = []string{"Tool execution blocked", "Tool execution denied", "Tool execution for", "[Operation Cancelled]"}

// setOutcome reads what the model was given for a call. A command that fails is no error to Gemini CLI:
// its status is in a line after its output. It reports false for a command that is still running.
func setOutcome(call *step.Step, output, failure string) (finished bool) {
	if failure != "" {
		call.Exit = 1
		call.Output = withoutWrapping(failure)
		call.Declined = slices.ContainsFunc(refusals, func(opening string) bool { return strings.HasPrefix(failure, opening) })
		return true
	}
	output = withoutWrapping(output)
	switch {
	case call.Command == "":
	case strings.HasPrefix(output, "Command moved to background"), strings.HasPrefix(output, "Command is running in background"):
		return false
	case strings.HasPrefix(output, "Command was cancelled by user"):
		call.Declined = true
	case strings.HasPrefix(output, "Command was automatically cancelled"):
		call.Exit = 1
	default:
		output, call.Exit = cutStatusLines(output)
	}
	call.Output = output
	return true
}

// withoutWrapping drops the tags around a result, and what hooks added after it.
func withoutWrapping(text string) string {
	text, _, _ = strings.Cut(text, "\n\n<hook_context>")
	if end := strings.LastIndex(text, "</untrusted_context>"); end >= 0 {
		text = strings.TrimPrefix(text[:end], "<untrusted_context>")
	}
	return strings.TrimSpace(text)
}

// cutStatusLines takes the host's lines off the end of a command's output. The output itself may hold the same words.
func cutStatusLines(text string) (output string, exit int) {
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		start := strings.LastIndexByte(text, '\n')
		value, found := strings.CutPrefix(text[start+1:], label)
		if !found || start < 0 {
			continue
		}
		text = text[:start]
		if label == "Exit Code: " {
			exit, _ = strconv.Atoi(value) // Older releases write "(none)".
		}
	}
	if text == "Output: (empty)" {
		return "", exit
	}
	return strings.TrimPrefix(text, "Output: "), exit
}

// withoutAttachments drops the files that Gemini CLI appends to a prompt for each @path in it.
func withoutAttachments(prompt string) string {
	words, _, _ := strings.Cut(prompt, "--- Content from referenced files ---")
	return words
}
