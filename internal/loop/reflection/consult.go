package reflection

import (
	"errors"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/model/brief"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// ErrNoModel marks a reflection that has no model to ask.
var ErrNoModel = errors.New("hone has no model to read the brief")

// Consultation says how model.command is to be asked.
type Consultation struct {
	Request
	// Unattended makes the call count against the daily limit, and skips it if all the evidence was only held over.
	Unattended bool
	// Starting, if set, is told the size of the brief just before it is sent.
	Starting func(items, bytes int)
}

// Consult sends a brief to model.command, with no lock held. The answer is nil if nothing is new.
func Consult(w *workspace.Workspace, how Consultation) (*Answer, error) {
	view, err := review.Open(w)
	if err != nil {
		return nil, err
	}
	// Else the answer would be paid for and then refused.
	if err := w.Editor.Settled(); err != nil {
		return nil, err
	}
	b, err := newBuilder(view, how.Request)
	if err != nil {
		return nil, err
	}
	budget := maxBriefBytes
	if limit := usercmd.ModelLimit(w); limit > 0 {
		budget = min(budget, limit)
	}
	lines, err := b.lines(budget)
	if err != nil {
		return nil, err
	}
	procedures, err := b.procedureLines(view, lines, budget)
	if lines = append(lines, procedures...); err != nil || len(lines) == 0 {
		return nil, err
	}
	if !usercmd.IsSet(w, usercmd.Model) {
		return nil, problem.Refused("%w", ErrNoModel).Next("tell your agent to \"reflect\", or let hone ask your agent's program: " +
			"hone config set model.command HOST (such as claude-code or codex), or any command that reads a prompt")
	}
	page := layoutFor(lines).Whole(lines)
	if how.Unattended {
		if !slices.ContainsFunc(page.Keys(), func(key string) bool { return !b.held[key] }) {
			return nil, nil
		}
		if err := usercmd.ReserveModelCall(w); err != nil {
			return nil, err
		}
	}
	prompt := page.JSON()
	if how.Starting != nil {
		items := slices.DeleteFunc(slices.Clone(lines), func(line brief.Line) bool {
			return line.List != evidenceList && line.List != proceduresList
		})
		how.Starting(len(items), len(prompt))
	}
	var answer *Answer
	err = usercmd.AskModel(w, prompt, func(text string) (err error) {
		if answer, err = ParseAnswer(text); err != nil {
			return err
		}
		return b.checkRelevant(answer)
	})
	if err != nil {
		return nil, err
	}
	answer.shown = page.Keys()
	return answer, nil
}

// checkRelevant refuses an answer that has lessons, none of which cites anything that exists.
func (b *builder) checkRelevant(answer *Answer) error {
	byID := b.evidence.byID()
	citesEvidence := func(given Lesson) bool { return len(newCandidate("", given, byID).cited) > 0 }
	if len(answer.Lessons) > 0 && !slices.ContainsFunc(answer.Lessons, citesEvidence) {
		return errors.New("none of its lessons cites evidence from the brief")
	}
	return nil
}
