package openclaw

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"hone/internal/external/transcript"
)

// processTool is how the agent asks about a command that `exec` left running.
const processTool = "process"

// polledOutcome reads the result of processTool. Its text has only what is new since the last poll, and aggregated all the output.
func polledOutcome(process string, exit int, aggregated, text string) transcript.Outcome {
	text, _, _ = strings.Cut(text, "\n\nProcess exited with ")
	if text == "(no new output)" {
		text = ""
	}
	return transcript.Outcome{Process: process, Exit: exit, Output: cmp.Or(aggregated, text)}
}

var exitNotice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^System[^:\n]*: \[[^\]\n]*\] Exec (?:completed|failed) \(([\w-]+), code (\d+)[^)\n]*\)(?: :: (.*))?`)
})

// notifiedOutcomes reads the lines that OpenClaw puts before a prompt when commands that nobody polled have ended.
func notifiedOutcomes(prompt string) (outcomes []transcript.Outcome) {
	if !strings.Contains(prompt, "] Exec ") {
		return nil
	}
	for _, match := range exitNotice().FindAllStringSubmatch(prompt, -1) {
		exit, _ := strconv.Atoi(match[2])
		outcomes = append(outcomes, transcript.Outcome{Process: match[1], Shortened: true, Exit: exit, Output: match[3]})
	}
	return outcomes
}
