package copilot

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"hone/internal/model/step"
)

// actionOf also reads arguments that are a string: a patch, or JSON in older releases.
func actionOf(tool string, arguments json.RawMessage) step.Action {
	var text string
	if json.Unmarshal(arguments, &text) == nil {
		return step.ActionOf(tool, []byte(text))
	}
	return step.ActionOf(tool, arguments)
}

func isRefusal(outcome string) bool { return outcome == "denied" || outcome == "rejected" }

// result is the text of a call that Copilot CLI counts as a success, as it does a command that fails.
type result struct {
	output string
	// shell is the number by which later calls ask for a command that is still running.
	shell  string
	exited bool
	exit   int
}

var (
	// exitLine ends the output of a finished command, such as <shellId: 4 completed with exit code 3>.
	exitLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>\n]*with exit code (-?\d+)>$`) })
	shellID  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`shellId: ([^\s>]+)`) })
)

func readResult(text string) result {
	r := result{output: strings.TrimSpace(text)}
	lastLine := r.output[strings.LastIndexByte(r.output, '\n')+1:]
	if match := shellID().FindStringSubmatch(lastLine); match != nil {
		r.shell = match[1]
	}
	if match := exitLine().FindStringSubmatch(lastLine); match != nil {
		r.exited = true
		r.exit, _ = strconv.Atoi(match[1]) // Only a number too large to be a status fails.
		r.output = strings.TrimSpace(strings.TrimSuffix(r.output, match[0]))
	}
	return r
}
