package step

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// declinedOpenings start the result of a call that was never run, or was stopped by the user.
var declinedOpenings = []string{
	"The user doesn't want to", "[Request interrupted by user", "Interrupted by user", "User rejected", "Tool use was rejected",
	"Permission to use ", "Permission for this ", "Claude requested permissions", "This command requires approval",
	"This Bash command contains multiple operations", "PreToolUse:", "Hook PreToolUse", "Blocked by hook",
	"Command blocked by PreToolUse hook", "Tool call blocked", "Sibling tool call errored", "Cancelled: parallel tool call",
	"exec command rejected by user", "patch rejected by user", "aborted by user", "Skipped due to queued user message",
	"exec denied", "Exec denied", "Approval required", "[openclaw] missing tool result",
	"Operation aborted", "Tool execution was blocked",
}

// Unwrap takes what the host and hone added off a call's output, and finds out whether the call was declined.
func (s *Step) Unwrap() {
	if s.Unwrapped || s.Output == "" {
		return
	}
	s.Unwrapped = true
	output := strings.TrimSpace(withoutTag(s.Output, "system-reminder"))
	bare := strings.TrimSpace(WithoutOwn(output))
	blockedByHone := bare == "" && output != ""
	bare = strings.TrimSuffix(strings.TrimPrefix(bare, "<tool_use_error>"), "</tool_use_error>")
	bare = s.reportedError(bare)
	exit, rest, statesExit := CutExit(bare)
	switch {
	case s.Exit == 0:
	case statesExit && s.Command != "":
		s.Exit = exit
		bare = rest
	case blockedByHone || startsWithAny(strings.TrimPrefix(bare, "Error: "), declinedOpenings):
		s.Declined = true
	}
	s.Output = bare
	if bare == "(no output)" {
		s.Output = ""
	}
}

// reportedError takes the error out of the JSON in which OpenClaw's tools report one. Other output is returned as it is.
func (s *Step) reportedError(output string) string {
	var report struct{ Status, Error, Message string }
	if !strings.HasPrefix(output, "{") || json.Unmarshal([]byte(output), &report) != nil || report.Error == "" {
		return output
	}
	switch toolFailed := s.Command == "" && s.Exit != 0; {
	case report.Status == "error":
		return report.Error
	case toolFailed && report.Message != "":
		return report.Error + ": " + report.Message
	case toolFailed:
		return report.Error
	}
	return output
}

// CutExit finds the line in which a host gives a command's status, and returns the output without it.
func CutExit(output string) (exit int, rest string, found bool) {
	output = strings.TrimSpace(output)
	first, afterFirst, _ := strings.Cut(output, "\n")
	if exit, found = numberAfter(strings.TrimPrefix(first, "Error: "), "Exit code "); found {
		return exit, strings.TrimSpace(afterFirst), true
	}
	lastStart := strings.LastIndexByte(output, '\n') + 1
	if exit, found = numberAfter(strings.Trim(output[lastStart:], "()"), "Command exited with code "); found {
		return exit, strings.TrimSpace(output[:lastStart]), true
	}
	return 0, output, false
}

func numberAfter(line, lead string) (int, bool) {
	digits, found := strings.CutPrefix(strings.TrimSpace(line), lead)
	number, err := strconv.Atoi(digits)
	return number, found && err == nil
}

// slipMessages are what editing and reading tools say when the agent has the text or the order of its calls wrong.
var slipMessages = []string{
	"string to replace", "old_string", "oldstring", "old_str", "oldtext", "could not find the exact text", "could not find edits",
	"occurrences of the text", "no changes", "has not been read yet", "has been modified since",
	"has been unexpectedly modified", "failed to find expected lines", "failed to find context", "invalid patch",
	"invalid hunk", "eisdir", "exceeds maximum allowed", "beyond end of file",
}

// bookkeepingTools manage the agent's own plans, questions and processes.
const bookkeepingTools = "todowrite todoread killshell killbash bashoutput taskoutput taskstop exitplanmode enterplanmode " +
	"askuserquestion update_plan write_stdin process write_todos update_todo report_intent ask_user question read_bash stop_bash"

// Slip reports whether a failed call is only the agent fumbling with its host's own tools,
// which tell it at once what to do and have nothing to teach about the work.
func (s Step) Slip() bool {
	if named(s.Tool, bookkeepingTools) {
		return true
	}
	output := strings.ToLower(s.Output)
	if strings.HasPrefix(output, "inputvalidationerror") {
		return true
	}
	isFileTool := s.Edits() || named(s.Tool, "read")
	return isFileTool && slices.ContainsFunc(slipMessages, func(slip string) bool { return strings.Contains(output, slip) })
}

// RefusalWords returns what a person typed when they refused a call of Claude Code's, given the call's result.
func RefusalWords(output string) string {
	if !strings.HasPrefix(output, "The user doesn't want to") {
		return ""
	}
	for _, lead := range []string{"reason for the rejection:", "the user said:"} {
		if _, words, found := strings.Cut(output, lead); found {
			words, _, _ = strings.Cut(words, "\n\nNote: ")
			return strings.TrimSpace(words)
		}
	}
	return ""
}
