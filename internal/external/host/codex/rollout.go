package codex

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"

	"hone/internal/external/hookio"
)

// recentBytes is as far back as a hook looks. The call that just ended is among the last lines.
const recentBytes = 2 << 20

// lateBytes is how far back the spool's reader looks, when the conversation may have gone on.
const lateBytes = 32 << 20

// findExit sets the status of a finished call. If the rollout does not have it yet, the event says where to look later.
func findExit(e *hookio.Event, rollout string) {
	if e.Step.Command == "" {
		e.Step.Exit = hookio.StatedExit(e.Step.Output)
		return
	}
	exit, found := exitInRollout(rollout, e.Step.ID, recentBytes)
	e.Step.Exit = exit
	if !found {
		e.Rollout = rollout
		e.Unfinished = rollout == ""
	}
}

// exitInRollout finds the exit status of a command within the last bytes of a Codex rollout.
// Codex gives a hook only the command's output.
func exitInRollout(path, call string, within int64) (exit int, found bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || call == "" {
		return 0, false
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	const firstRead, growth = 64 << 10, 8
	for size := int64(firstRead); ; size *= growth {
		tail := make([]byte, min(size, within, info.Size()))
		read, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
		if exit, found = lastExit(tail[:read], call); found || size >= min(within, info.Size()) {
			return exit, found
		}
	}
}

func lastExit(lines []byte, call string) (exit int, found bool) {
	quoted := []byte(strconv.Quote(call))
	for {
		at := bytes.LastIndex(lines, quoted)
		if at < 0 {
			return 0, false
		}
		start := bytes.LastIndexByte(lines[:at], '\n') + 1
		text, _, _ := bytes.Cut(lines[start:], []byte("\n"))
		var line struct {
			Payload struct {
				Item struct {
					ID   string
					Exit *int `json:"exit_code"`
				}
			}
		}
		if item := &line.Payload.Item; json.Unmarshal(text, &line) == nil && item.ID == call && item.Exit != nil {
			return *item.Exit, true
		}
		lines = lines[:start]
	}
}
