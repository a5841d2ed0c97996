package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hone/internal/detect"
	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/failure"
	"hone/internal/inert"
	"hone/internal/session"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// Word is text that a writer may have given as a number.
type Word string

// UnmarshalJSON reads a string, a number or null.
func (w *Word) UnmarshalJSON(data []byte) error {
	var number json.Number
	if data[0] != '"' && json.Unmarshal(data, &number) == nil {
		*w = Word(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(w))
}

// Words is a list that a writer may have given as its only item.
type Words []string

// UnmarshalJSON reads a list of strings, or one string.
func (w *Words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// line is one of hone's own event lines. A log line may spell its fields as the flags of `log` do.
type line struct {
	Note
	Type        string `json:"type"`
	Exit        Word   `json:"exit"`
	ExitCode    Word   `json:"exit_code"`
	FlagKey     string `json:"pattern-key"`
	FlagTag     Words  `json:"tag"`
	FlagFile    Words  `json:"file"`
	FlagSeeAlso Words  `json:"see-also"`
}

// reading is what one line adds to the ledger.
type reading struct {
	source   string // identifies the line, whatever its spacing or key order
	kind     event.Type
	activity session.Activity
	entry    *entry.Entry
}

func parseLine(text []byte) (l line, err error) {
	if !bytes.HasPrefix(text, []byte("{")) {
		return l, errors.New("not a JSON object; write one event a line, as `jq -c` does")
	}
	if err := json.Unmarshal([]byte(textfile.Repair(string(text))), &l); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return l, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(wrong.Field, "Note."), "a field"), wrong.Value)
		}
		return l, fmt.Errorf("not valid JSON: %w", err)
	}
	l.PatternKey, l.Exit = cmp.Or(l.PatternKey, l.FlagKey), cmp.Or(l.Exit, l.ExitCode)
	l.Tags, l.Files, l.SeeAlso = append(l.Tags, l.FlagTag...), append(l.Files, l.FlagFile...), append(l.SeeAlso, l.FlagSeeAlso...)
	l.Type = strings.ToLower(strings.TrimSpace(l.Type))
	return l, nil
}

func readLine(w *workspace.Workspace, text []byte) (r reading, err error) {
	l, err := parseLine(text)
	if err != nil {
		return r, err
	}
	l.Output, l.Command = shorten(w, l.Output), shorten(w, l.Command)
	if l.Type == "user" && len(l.Text) > workspace.MaxTextBytes {
		l.Text = shorten(w, l.Text) // a pasted log; the turn still counts
	}
	// The source is taken after redaction, so that its hash says nothing of a secret.
	if err := w.Clean(&l); err != nil {
		return r, err
	}
	r.source = l.source()
	r.activity = session.Activity{Session: inert.Line(string(l.Session)), Project: inert.Line(l.Project)}
	if r.activity.At, err = ParseTime(string(l.At), w.Now); err != nil {
		return r, err
	}
	var note *Note
	switch l.Type {
	case "run":
		r.kind = event.Run
		note, err = l.run(&r.activity)
	case "user":
		r.kind, note = event.Turn, l.turn()
	case "reset":
		r.kind = event.Reset
	case "log":
		note = &l.Note
	default:
		err = fmt.Errorf("the type %.40q is not run, user, log or reset", l.Type)
	}
	if note == nil || err != nil {
		return r, err
	}
	e, err := note.entry(w.Now)
	if err != nil {
		return r, err
	}
	if r.entry = &e; r.kind == event.Run {
		e.Exit = &r.activity.Exit
	}
	return r, admit(w, r.entry)
}

// source lists its fields by name: a field added later must not change the id of a line that was read before.
func (l line) source() string {
	return event.SourceID(l.Type, string(l.At), string(l.Session), l.Project, l.Kind, l.Text, l.Command, l.Tool,
		string(l.Exit), l.Output, l.Fix, l.Details, l.PatternKey)
}

// run returns the error that a run amounts to, if it really failed.
func (l line) run(activity *session.Activity) (note *Note, err error) {
	if strings.TrimSpace(l.Command+l.Tool) == "" {
		return nil, errors.New("a run needs a command or a tool")
	}
	if activity.Exit, err = strconv.Atoi(strings.TrimSuffix(cmp.Or(string(l.Exit), "0"), ".0")); err != nil {
		return nil, fmt.Errorf("exit must be a whole number, not %.40q", l.Exit)
	}
	activity.Command, activity.Tool = l.Command, l.Tool
	if !failure.IsReal(l.Command, activity.Exit, l.Output) {
		return nil, nil
	}
	diagnosis := failure.Diagnose(l.Command, l.Output)
	note = &l.Note
	note.Kind, note.Origin = string(entry.Error), string(entry.FromTool)
	note.Text = cmp.Or(diagnosis.Headline, fmt.Sprintf("%s failed with exit code %d", cmp.Or(diagnosis.Culprit.Name(), l.Tool, "the command"), activity.Exit))
	return note, nil
}

// turn returns the entry that a user's words amount to, if any.
func (l line) turn() *Note {
	l.Text = withoutOwnRules(l.Text)
	found := detect.Kinds(l.Text)
	for _, kind := range []detect.Kind{detect.Correction, detect.KnowledgeGap, detect.Feature} {
		if slices.Contains(found, kind) {
			l.Kind, l.Origin, l.Source = string(kind), string(entry.FromUser), "user_feedback"
			return &l.Note
		}
	}
	return nil
}

// withoutOwnRules drops hone's block from a turn that quotes a guidance file, so that a rule is never evidence for itself.
func withoutOwnRules(text string) string {
	var kept strings.Builder
	for {
		before, block, _ := strings.Cut(text, "<!-- hone:begin -->")
		_, after, whole := strings.Cut(block, "<!-- hone:end -->")
		if !whole {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
