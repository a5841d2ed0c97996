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

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/step"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// line is one of hone's own event lines. A log line may spell its fields as the flags of `log` do.
type line struct {
	Note
	Type        string `json:"type"`
	Exit        Word   `json:"exit"`
	ExitCode    Word   `json:"exit_code"`
	Input       string `json:"input"`
	Purpose     string `json:"purpose"`
	FlagKey     string `json:"pattern-key"`
	FlagTag     Words  `json:"tag"`
	FlagFile    Words  `json:"file"`
	FlagSeeAlso Words  `json:"see-also"`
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
	l.PatternKey = cmp.Or(l.PatternKey, l.FlagKey)
	l.Exit = cmp.Or(l.Exit, l.ExitCode)
	l.Tags = append(l.Tags, l.FlagTag...)
	l.Files = append(l.Files, l.FlagFile...)
	l.SeeAlso = append(l.SeeAlso, l.FlagSeeAlso...)
	l.Type = strings.ToLower(strings.TrimSpace(l.Type))
	return l, nil
}

// CheckLine says why a text is not one of hone's own event lines, or returns nil.
func CheckLine(w *workspace.Workspace, text []byte) error {
	_, err := readLine(w, text)
	return err
}

func cleanLine(w *workspace.Workspace, text []byte) (l line, err error) {
	if l, err = parseLine(text); err != nil {
		return l, err
	}
	l.Output = shorten(w, l.Output)
	l.Command = shorten(w, l.Command)
	if l.Type == "user" && len(l.Text) > workspace.MaxTextBytes {
		l.Text = shorten(w, l.Text) // a pasted log; the turn still counts
	}
	err = w.Clean(&l)
	return l, err
}

func readLine(w *workspace.Workspace, text []byte) (r reading, err error) {
	// The source is taken after redaction, so that its hash says nothing of a secret.
	l, err := cleanLine(w, text)
	if err != nil {
		return r, err
	}
	s, err := l.step(w)
	if err != nil {
		return r, err
	}
	if s.Kind != "" {
		r, err = readStep(w, s, l.Note)
	} else {
		r.entry = new(entry.Entry)
		if *r.entry, err = l.entry(w.Now); err == nil {
			err = admit(w, r.entry)
		}
	}
	r.source = l.source()
	r.formerly = formerSources(w, l, text)
	return r, err
}

// formerSources are those that a line had before the patterns that redact it were added.
func formerSources(w *workspace.Workspace, l line, text []byte) (sources []string) {
	for _, scanner := range w.Secrets.Earlier(strings.Join(l.identity(), "\n")) {
		then, err := cleanLine(&workspace.Workspace{Secrets: scanner}, text)
		if source := then.source(); err == nil && source != l.source() && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

func (l line) source() string { return event.SourceID(l.identity()...) }

// identity lists its fields by name: a field added later must not change the id of a line that was read before.
func (l line) identity() []string {
	return []string{l.Type, string(l.At), string(l.Session), l.Project, l.Kind, l.Text, l.Command, l.Tool,
		string(l.Exit), l.Output, l.Fix, l.Details, l.PatternKey}
}

// step is what the line says happened. It has no Kind for a log line.
func (l line) step(w *workspace.Workspace) (s step.Step, err error) {
	s = step.Step{Session: string(l.Session), Project: l.Project}
	if s.At, err = ParseTime(string(l.At), w.Now); err != nil {
		return s, err
	}
	switch l.Type {
	case "run":
		if strings.TrimSpace(l.Command+l.Tool) == "" {
			return s, errors.New("a run needs a command or a tool")
		}
		if s.Exit, err = strconv.Atoi(strings.TrimSuffix(cmp.Or(string(l.Exit), "0"), ".0")); err != nil {
			return s, fmt.Errorf("exit must be a whole number, not %.40q", l.Exit)
		}
		s.Kind = step.Call
		s.Command = l.Command
		s.Tool = l.Tool
		s.Output = l.Output
		s.Input = firstBytes(w, l.Input, keptLabel)
		s.Purpose = firstBytes(w, l.Purpose, keptLabel)
		s.Unwrap()
	case "user":
		s.Kind = step.Turn
		s.Text = step.Typed(l.Text)
	case "reset":
		s.Kind = step.Reset
	case "log":
	default:
		return s, fmt.Errorf("the type %.40q is not run, user, log or reset", l.Type)
	}
	return s, nil
}

// AddLines takes the rest of a source as hone's own event lines. It commits as it fills, and calls tick at each line.
func (f *Feed) AddLines(name string, lines *textfile.Lines, tick func()) error {
	// Identical lines in one source are separate occurrences, told apart by their count.
	repeats := map[string]int{}
	counted := func(source string) string {
		repeats[source]++
		return event.SourceID("line", source, strconv.Itoa(repeats[source]))
	}
	for text, err := range lines.All() {
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return ReadFailure(name, err)
		}
		var r reading
		if err == nil {
			r, err = readLine(f.W, text)
		}
		if err != nil {
			f.Intake.Reject(fmt.Sprintf("%s:%d", name, lines.Number), err)
			continue
		}
		r.source = counted(r.source)
		for i, source := range r.formerly {
			r.formerly[i] = counted(source)
		}
		f.add(r, min(len(text), workspace.MaxTextBytes))
		if f.Full() {
			if err := f.Commit(); err != nil {
				return err
			}
		}
		tick()
	}
	return nil
}

// ReadFailure is the error for a source that broke off.
func ReadFailure(name string, err error) error {
	return problem.Failed("read %s: %w", name, err).Next("run it again; what was read is not added twice")
}
