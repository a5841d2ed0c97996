package openclaw

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

type transcriptEvent struct {
	Type      string               `json:"type"`
	ID        string               `json:"id"`
	Cwd       string               `json:"cwd"`
	Timestamp transcript.Timestamp `json:"timestamp"`
	Message   transcriptMessage    `json:"message"`
}

// transcriptLine is an event, a row of the store with its event, or a line of a trajectory export.
type transcriptLine struct {
	transcriptEvent

	RowSession string           `json:"session_id"`
	Event      *transcriptEvent `json:"event"`

	TraceSchema transcript.Present   `json:"traceSchema"`
	SessionID   string               `json:"sessionId"`
	SessionKey  string               `json:"sessionKey"`
	EntryID     string               `json:"entryId"`
	TS          transcript.Timestamp `json:"ts"`
	Data        struct {
		Message transcriptMessage `json:"message"`
	} `json:"data"`
}

type transcriptMessage struct {
	Role       string             `json:"role"`
	Content    transcript.Content `json:"content"`
	ToolCallID string             `json:"toolCallId"`
	ToolName   string             `json:"toolName"`
	IsError    bool               `json:"isError"`
	Details    struct {
		Status     string                `json:"status"`
		ExitCode   transcript.ExitStatus `json:"exitCode"`
		Process    string                `json:"sessionId"`
		Aggregated string                `json:"aggregated"`
		Error      errorDetail           `json:"error"`
	} `json:"details"`
	Provenance struct {
		Kind string `json:"kind"`
	} `json:"provenance"`
	Marks struct {
		SenderIsOwner *bool `json:"senderIsOwner"`
	} `json:"__openclaw"`
}

// SetKey tells the reader what OpenClaw's key for the session says of who is in it.
func SetKey(r *transcript.Reader, key string) {
	r.Delegated = step.Delegated(key)
	r.Unattended = step.Unattended(key) && !r.Delegated
	r.Main = strings.Count(key, ":") == 2 && strings.HasSuffix(key, ":main")
	r.Group = strings.Contains(key, ":group:") || strings.Contains(key, ":channel:")
}

func readLine(r *transcript.Reader, text []byte) error {
	var line transcriptLine
	if err := transcript.Decode(text, &line); err != nil {
		return err
	}
	e := line.transcriptEvent
	switch {
	case line.Event != nil:
		e = *line.Event
		r.Session = cmp.Or(line.RowSession, r.Session)
	case bool(line.TraceSchema):
		e = transcriptEvent{ID: line.EntryID, Timestamp: line.TS, Message: line.Data.Message}
		r.Session = cmp.Or(line.SessionID, r.Session)
		SetKey(r, line.SessionKey)
	}
	r.At = cmp.Or(e.Timestamp.Time, r.At)
	switch m := e.Message; {
	case e.Type == "session":
		r.Session = cmp.Or(e.ID, r.Session)
		r.Dir = e.Cwd
		r.Before = ""
		r.Scheduled = false
	case e.Type == "reset":
		r.Before = ""
		r.Scheduled = false
		r.Emit(step.Step{Kind: step.Reset, ID: e.ID})
	case m.Role == "assistant":
		r.Reply(m.Content)
	case m.Role == "toolResult":
		readResult(r, m)
	case m.Role == "user":
		for _, outcome := range notifiedOutcomes(m.Content.Text()) {
			r.Conclude(outcome)
		}
		r.Prompt(e.ID, m.Content.Text(), m.sender(r))
	}
	return nil
}

func (m transcriptMessage) sender(r *transcript.Reader) transcript.Sender {
	isStranger := r.Group
	if isOwner := m.Marks.SenderIsOwner; isOwner != nil {
		isStranger = !*isOwner && !r.Main
	}
	isAgent := m.Provenance.Kind != "" && m.Provenance.Kind != "external_user"
	if isStranger || isAgent {
		return transcript.Other
	}
	return transcript.User
}

// errorDetail is details.error, by which some tools report a failure while isError is false.
type errorDetail string

// UnmarshalJSON reads a message, an object with a message or a code, or true. Anything else is no error.
func (d *errorDetail) UnmarshalJSON(data []byte) error {
	var text string
	var object struct{ Message, Code string }
	_ = json.Unmarshal(data, &text)
	_ = json.Unmarshal(data, &object)
	*d = errorDetail(cmp.Or(text, object.Message, object.Code))
	if string(data) == "true" {
		*d = "error"
	}
	return nil
}

// readResult tests the status as well as isError, which is false for a command that exits 1.
func readResult(r *transcript.Reader, m transcriptMessage) {
	call, started := r.Finish(m.ToolCallID)
	details := m.Details
	if !started {
		if call.Tool = m.ToolName; call.Tool == "" || call.Tool == "exec" || call.Tool == "bash" {
			return // The transcript starts after the call, so the command is unknown.
		}
	}
	switch {
	case call.Command != "" && details.Status == "running":
		r.LeaveRunning(call, details.Process)
		return
	case call.Tool == processTool && details.ExitCode.Given:
		if r.Conclude(polledOutcome(details.Process, details.ExitCode.Code, details.Aggregated, m.Content.Text())) {
			return
		}
	}
	call.Output = cmp.Or(m.Content.Text(), string(details.Error))
	failed := m.IsError || details.Error != "" || details.Status == "error" || details.Status == "failed"
	call.Exit = transcript.ExitOf(failed)
	call.Declined = details.Status == "blocked" || strings.HasPrefix(details.Status, "approval-")
	if m.IsError && details.Status == "" && !details.ExitCode.Given {
		call.Declined = NeverRan(m.ToolName, call.Output)
	}
	if details.ExitCode.Given && (details.ExitCode.Code != 0 || !failed) {
		call.Exit = details.ExitCode.Code
	} else if exit, found := exitInText(call); found {
		call.Exit = exit
	}
	r.Emit(call)
}

// NeverRan reports whether a failed call of pi's shell tool was refused. pi, whose transcripts this package
// also reads, marks a refusal like any failure, but adds a line on how it ended to every command that it ran.
func NeverRan(tool, output string) bool {
	says := func(ending string) bool { return strings.Contains(output, ending) }
	return tool == "bash" && !slices.ContainsFunc([]string{"Command exited", "Command timed out", "Command terminated"}, says)
}

// exitInText reads the status of a command whose details were dropped.
func exitInText(call step.Step) (exit int, found bool) {
	if call.Command == "" || !strings.Contains(call.Output, "(Command exited with code ") {
		return 0, false
	}
	exit, _, found = step.CutExit(step.WithoutOwn(call.Output))
	return exit, found
}
