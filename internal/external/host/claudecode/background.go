package claudecode

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/text/textfile"
)

const notificationTag = "<task-notification>"

// notifiedOutcomes reads the notifications by which Claude Code tells the agent that background commands have ended.
func notifiedOutcomes(prompt string) (outcomes []transcript.Outcome) {
	notifications, found := strings.CutPrefix(strings.TrimSpace(prompt), notificationTag)
	if !found {
		return nil
	}
	for notification := range strings.SplitSeq(notifications, notificationTag) {
		outcome := transcript.Outcome{Process: field(notification, "task-id")}
		summary := field(notification, "summary")
		switch status := field(notification, "status"); {
		case strings.HasPrefix(summary, "Agent "):
			continue
		case status == "killed" || status == "stopped":
			outcome.Stopped = true
		case status == "completed" || status == "failed":
			outcome.Exit = cmp.Or(exitInSummary(summary), transcript.ExitOf(status == "failed"))
			outcome.Output = taskOutput(outcome.Process, field(notification, "output-file"))
		default:
			continue
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func field(notification, name string) string {
	_, after, _ := strings.Cut(notification, "<"+name+">")
	value, _, _ := strings.Cut(after, "</"+name+">")
	return strings.TrimSpace(value)
}

// exitInSummary reads the status that follows the quoted command, or is 0.
func exitInSummary(summary string) (exit int) {
	_, number, _ := strings.Cut(summary[strings.LastIndexByte(summary, '"')+1:], "exit code ")
	_, _ = fmt.Sscanf(number, "%d", &exit)
	return exit
}

// taskOutput returns the start and the end of what a command printed, while Claude Code still has it.
// The path comes from a prompt, so no file but that task's own is read.
func taskOutput(task, path string) string {
	const endBytes = 256 << 10
	isTaskFile := filepath.Base(path) == task+".output" && filepath.Base(filepath.Dir(path)) == "tasks"
	info, err := os.Lstat(path)
	if !isTaskFile || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := io.NewSectionReader(file, 0, endBytes)
	tail := io.NewSectionReader(file, max(endBytes, info.Size()-endBytes), endBytes)
	content, _ := io.ReadAll(io.MultiReader(head, tail))
	return textfile.Repair(string(content))
}

// polledTask is what the tool TaskOutput says of a background command.
type polledTask struct {
	ID     string                `json:"task_id"`
	Status string                `json:"status"`
	Output string                `json:"output"`
	Exit   transcript.ExitStatus `json:"exitCode"`
}

// readOutcomes finishes the background commands whose end a line reports. Several lines report each, and the first counts.
func readOutcomes(r *transcript.Reader, line transcriptLine) {
	if !r.HasRunning() || line.Type == "assistant" {
		return
	}
	if task := line.ToolUseResult.Task; task.Exit.Given {
		r.Conclude(transcript.Outcome{Process: task.ID, Exit: task.Exit.Code, Output: task.Output, Stopped: task.Status == "killed"})
	}
	for _, outcome := range notifiedOutcomes(cmp.Or(line.Content.Text(), line.Attachment.Prompt.Text(), line.Message.Content.Text())) {
		r.Conclude(outcome)
	}
}
