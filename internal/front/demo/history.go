package demo

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// eventLine is one of hone's own event lines.
type eventLine struct {
	Type    string `json:"type"`
	At      string `json:"at"`
	Session string `json:"session"`
	Text    string `json:"text,omitempty"`
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit"`
	Output  string `json:"output,omitempty"`
}

func said(text string) eventLine { return eventLine{Type: "user", Text: text} }

func ran(command string) eventLine { return eventLine{Type: "run", Command: command} }

func failed(command, output string) eventLine {
	return eventLine{Type: "run", Command: command, Output: output, Exit: 1}
}

// ingestDays feeds in two sessions a day, as a host's hooks would.
func (s *player) ingestDays(from, to int, work func(session int) []eventLine) {
	var lines strings.Builder
	// Both are over before the day's commands run.
	offsets := [2]time.Duration{-9 * time.Hour, -2 * time.Hour}
	for session := 2 * from; session < 2*(to+1); session++ {
		began := s.start.AddDate(0, 0, session/2).Add(offsets[session%2])
		for i, step := range work(session) {
			step.At = began.Add(time.Duration(i) * time.Minute).Format(time.RFC3339)
			step.Session = fmt.Sprint("chat-", session)
			line, _ := json.Marshal(step) // It is a plain struct.
			lines.Write(append(line, '\n'))
		}
	}
	s.onDay(to)
	s.run(lines.String(), nil, "hone", "ingest", "-")
}
