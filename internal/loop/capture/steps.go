package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/model/step"
	"hone/internal/store/workspace"
	"hone/internal/text/detect"
	"hone/internal/text/failure"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

// The most bytes that are kept of a step's lesser texts.
const (
	keptLabel   = 200
	keptContext = 600
	keptSuccess = 2 << 10
)

// Omission is why a step of a conversation is not recorded.
type Omission string

// The omissions.
const (
	NotTyped   Omission = "prompts that no person typed"
	Foreign    Omission = "prompts of other agents, or of other people in a group"
	Scripted   Omission = "prompts of scripts that ran the agent"
	Scheduled  Omission = "steps of cron jobs and heartbeats"
	Declined   Omission = "calls that were refused or blocked"
	SelfRun    Omission = "calls that `hone run` recorded itself"
	Reflection Omission = "calls of `hone reflect` and `hone dream`"
)

// reading is what one step or line adds to the ledger.
type reading struct {
	source string // the id of its event
	// formerly holds the ids that it had under fewer secret patterns. They are looked up, and never stored.
	formerly []string
	// knownAs is the id under which the ledger has it already.
	knownAs string
	// step has no Kind for a line that only logs an entry.
	step  step.Step
	entry *entry.Entry
	// likeness is set for a turn or a reset that both a hook and a transcript may report.
	likeness string
	// identity is set for a step of a transcript that another conversation may hold too.
	identity *step.Step
}

// Record commits steps that have just happened, given in order, and adds to intake what it did.
// Steps that the ledger has already are counted as known, so a batch may safely be given again.
func Record(w *workspace.Workspace, steps []step.Step, intake *Intake) error {
	feed := Feed{W: w, Intake: intake, live: true}
	for _, s := range steps {
		feed.Add(s)
	}
	return feed.Commit()
}

// Trim makes a step fit to store: without what was injected, cut to size, and redacted.
// It needs only the workspace's Secrets, and trimming twice changes nothing.
func Trim(w *workspace.Workspace, s *step.Step) error {
	unwrap(s)
	return cutAndRedact(w, s)
}

// unwrap drops what the host added to a step, and the output of a call that plainly worked.
func unwrap(s *step.Step) {
	if !s.KeepsOutput() {
		s.Output = ""
	}
	s.Unwrap()
	s.Text = step.Typed(s.Text)
}

func cutAndRedact(w *workspace.Workspace, s *step.Step) error {
	s.Command = shorten(w, s.Command)
	s.Output = shorten(w, s.Output)
	s.Text = shorten(w, s.Text)
	if s.Exit == 0 {
		s.Output = lastBytes(w, s.Output, keptSuccess)
	}
	s.Input = firstBytes(w, s.Input, keptLabel)
	s.Purpose = firstBytes(w, s.Purpose, keptLabel)
	s.Before = lastBytes(w, step.WithoutOwn(s.Before), keptContext)
	// The host makes this id, which may look like a token. Only its hash is stored in the ledger.
	id := s.ID
	err := w.Clean(s)
	s.ID = id
	return err
}

// omissionOf says why an unwrapped step is not to be recorded, or returns "".
func omissionOf(s step.Step) Omission {
	switch {
	case s.Kind == step.Turn && s.Text == "":
		return NotTyped
	case s.Declined:
		return Declined
	case runsHone(s, "reflect"), runsHone(s, "dream"):
		return Reflection
	case runsHone(s, "run"):
		return SelfRun
	}
	return ""
}

// runsHone reports whether a call runs one of hone's commands, in a shell or as an MCP tool.
func runsHone(s step.Step, command string) bool {
	if s.Command == "" {
		words := strings.Split(s.Tool, "_")
		return slices.Contains(words, "hone") && slices.Contains(words, command)
	}
	return strings.Contains(s.Command, "hone") &&
		slices.ContainsFunc(shell.Calls(s.Command), func(c shell.Call) bool { return honeCommand(c) == command })
}

// honeCommand returns the command that a call of hone names, or "" for a call of another program.
func honeCommand(c shell.Call) string {
	if c.Program != "hone" {
		return ""
	}
	words := append([]string{c.Sub}, c.Args...)
	for i, word := range words {
		isFlagValue := i > 0 && words[i-1] == "-C"
		if word != "" && !strings.HasPrefix(word, "-") && !isFlagValue {
			return word
		}
	}
	return ""
}

// readStep finds what a trimmed step amounts to. The note holds what its writer added.
func readStep(w *workspace.Workspace, s step.Step, note Note) (r reading, err error) {
	s.Session = sanitize.Line(s.Session)
	s.Project = sanitize.Line(s.Project)
	note.Session = Word(s.Session)
	note.Project = s.Project
	note.At = ""
	r.step = s
	// What waits for a commit holds nothing of a larger text that it was cut from.
	r.step.Output = strings.Clone(s.Output)
	r.step.Text = strings.Clone(step.WithoutPastes(s.Text))
	r.step.Before = strings.Clone(s.Before)
	switch {
	case s.Kind == step.Call && isFailure(s):
		note.describeFailure(r.step)
	case s.Kind == step.Turn && note.describeTurn(r.step.Text):
		note.Context = cmp.Or(note.Context, strings.TrimSpace(s.Before))
	default:
		return r, nil
	}
	e, err := note.entry(s.At)
	if err != nil {
		return r, err
	}
	e.Folder = s.Folder
	r.entry = &e
	if s.Kind == step.Call {
		e.Exit = new(s.Exit)
	}
	return r, admit(w, r.entry)
}

func isFailure(call step.Step) bool {
	return !call.Declined && failure.IsReal(call.Command, call.Exit, call.Output) && !call.Slip()
}

func (n *Note) describeFailure(s step.Step) {
	diagnosis := failure.Diagnose(s.Command, s.Output)
	n.Kind = string(entry.Error)
	n.Origin = string(entry.FromTool)
	n.Command = s.Command
	n.Tool = s.Tool
	n.Output = s.Output
	n.Context = cmp.Or(n.Context, s.Purpose, s.Input)
	n.Text = cmp.Or(diagnosis.Headline, fmt.Sprintf("%s failed with exit code %d", cmp.Or(diagnosis.Culprit.Name(), s.Tool, "the command"), s.Exit))
}

// describeTurn reports whether a user's words amount to an entry.
func (n *Note) describeTurn(text string) bool {
	if step.IsSlashCommand(text) {
		return false
	}
	found := detect.Kinds(text)
	for _, kind := range []detect.Kind{detect.Correction, detect.KnowledgeGap, detect.Feature} {
		if slices.Contains(found, kind) {
			n.Text = text
			n.Kind = string(kind)
			n.Origin = string(entry.FromUser)
			n.Source = "user_feedback"
			n.Tags = append(n.Tags, entry.TagTyped)
			return true
		}
	}
	return false
}

// entryEvent is the id of the event that adds a reading's entry.
func (r reading) entryEvent() string {
	if r.step.Kind == "" {
		return r.source
	}
	return EntryOfStep(r.source)
}

// EntryOfStep is the id of the event that adds the entry, if any, that a run or a turn became.
func EntryOfStep(stepEvent string) string { return session.EntryEvent(stepEvent) }
