package audit

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/loop/pastcalls"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// mostExamples is how many calls are kept to show for one instruction.
const mostExamples = 3

// tally collects the conversations in which one instruction mattered.
type tally struct {
	instruction       *Instruction
	relevant, earlier map[string]bool
	// matched holds the first call of each conversation that the check stops.
	matched map[string]Example
}

// readHistory judges every call by every check in one pass.
func (r *Report) readHistory(w *workspace.Workspace, sources []*source, from time.Time) error {
	var tallies []*tally
	for _, instruction := range r.Checked() {
		tallies = append(tallies, &tally{instruction, map[string]bool{}, map[string]bool{}, map[string]Example{}})
	}
	conversations := map[string]bool{}
	failures := newFailureLog(w, r.Instructions)
	err := pastcalls.Each(w, from, func(call pastcalls.Call) {
		if !slices.ContainsFunc(sources, func(s *source) bool { return s.appliesTo(w, call.Project) }) {
			return
		}
		conversations[call.Conversation.Key] = true
		failures.add(call)
		for _, t := range tallies {
			if t.instruction.source.appliesTo(w, call.Project) {
				t.add(call)
			}
		}
	})
	if err != nil {
		return err
	}
	r.Conversations = len(conversations)
	if r.Conversations == 0 {
		return nil // With no history, the counts are unknown and not zero.
	}
	for _, t := range tallies {
		t.finish()
	}
	return failures.attribute(r.Instructions)
}

func (t *tally) add(call pastcalls.Call) {
	result := t.instruction.Check.Judge(call.Parsed)
	conversation := call.Conversation.Key
	switch {
	case !result.Relevant, result.Elsewhere:
	case call.At.Before(t.instruction.Since):
		if result.Broken {
			t.earlier[conversation] = true
		}
	default:
		t.relevant[conversation] = true
		if _, seen := t.matched[conversation]; result.Broken && !seen {
			t.matched[conversation] = newExample(call, result.Part, result.Lacks)
		}
	}
}

func (t *tally) finish() {
	instruction := t.instruction
	instruction.Relevant = new(len(t.relevant))
	instruction.Matched = len(t.matched)
	instruction.Earlier = len(t.earlier)
	instruction.Examples = latest(t.matched)
	// Only the conversation could show whether the exception applied.
	if !instruction.Check.Once || instruction.Matched == 0 {
		instruction.Broken = new(instruction.Matched)
	}
}

func newExample(call pastcalls.Call, part string, lacks []string) Example {
	const mostCharacters = 300
	return Example{call.At, call.Session, strutil.ClipRunes(part, mostCharacters), lacks}
}

func latest(byConversation map[string]Example) []Example {
	examples := make([]Example, 0, len(byConversation))
	for _, example := range byConversation {
		examples = append(examples, example)
	}
	slices.SortFunc(examples, func(a, b Example) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Session, b.Session))
	})
	return examples[:min(len(examples), mostExamples)]
}
