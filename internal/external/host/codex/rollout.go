package codex

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strconv"

	"hone/internal/external/hookio"
	"hone/internal/external/transcript"
)

// recentBytes is as far back as a hook looks. The call that just ended is among the last lines.
const recentBytes = 2 << 20

// lateBytes is how far back the spool's reader looks, when the conversation may have gone on.
const lateBytes = 32 << 20

func readEvent(input io.Reader) (hookio.Event, error) {
	e, err := hookio.ReadCommandHook(input, findExit)
	e.Scripted = e.Moment == hookio.Prompt && startedByScript(e.Transcript)
	return e, err
}

// startedByScript reports whether a rollout is that of `codex exec`. Its header says so before the long instructions.
func startedByScript(rollout string) bool {
	file, _ := openRollout(rollout)
	if file == nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4<<10)
	read, _ := file.Read(head)
	header, _, _ := bytes.Cut(head[:read], []byte("\n"))
	return bytes.Contains(header, []byte(`"source":"exec"`))
}

// openRollout returns nil for anything but a file that can be read, since a pipe would block.
func openRollout(path string) (file *os.File, size int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	if file, err = os.Open(path); err != nil {
		return nil, 0
	}
	return file, info.Size()
}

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
	if call == "" {
		return 0, false
	}
	file, fileSize := openRollout(path)
	if file == nil {
		return 0, false
	}
	defer file.Close()
	const firstRead, growth = 64 << 10, 8
	for size := int64(firstRead); ; size *= growth {
		tail := make([]byte, min(size, within, fileSize))
		read, _ := file.ReadAt(tail, fileSize-int64(len(tail)))
		if exit, found = lastExit(tail[:read], call); !found {
			exit, found = legacyExit(tail[:read], call)
		}
		if found || size >= min(within, fileSize) {
			return exit, found
		}
	}
}

// legacyExit reads on from the line that starts a call. A rollout of the legacy kind has
// the status only in the text of the call's output, or of a later poll's.
func legacyExit(lines []byte, call string) (exit int, found bool) {
	at := bytes.Index(lines, []byte(strconv.Quote(call)))
	if at < 0 {
		return 0, false
	}
	reader := transcript.NewReader("")
	for line := range bytes.Lines(lines[bytes.LastIndexByte(lines[:at], '\n')+1:]) {
		read, _ := reader.Read(line, readLine) // The first and the last line may be cut.
		for _, s := range read.Steps {
			if s.ID == call {
				return s.Exit, true
			}
		}
	}
	return 0, false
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
