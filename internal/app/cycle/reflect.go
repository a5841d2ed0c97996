package cycle

import (
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/memory/skills"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Reflected is what came of asking model.command. Its proposals are among the report's.
type Reflected struct {
	Answered bool                 `json:"answered"`
	Ignored  []reflection.Ignored `json:"ignored"`
	Skipped  []reflection.Skip    `json:"skipped"`
	// Unread is what waits for a brief after the cycle.
	Unread reflection.Unread `json:"unread"`

	answer *reflection.Answer
}

// consultModel runs before the reflect step takes the lock, since a model takes minutes.
func consultModel(w *workspace.Workspace, report *Report) {
	if !usercmd.IsSet(w, usercmd.Model) {
		return
	}
	if w.IsDryRun() {
		report.holdStep("reflect", "a dry run of the cycle does not ask the model; `hone reflect --dry-run` does")
		return
	}
	request := reflection.Request{Skills: skills.Author{}}
	answer, err := reflection.Consult(w, reflection.Consultation{Request: request, Unattended: true})
	if err != nil {
		report.holdStep("reflect", problem.Explain(err))
	}
	report.Reflected.answer = answer
}

func noAnswer(report *Report) bool { return report.Reflected.answer == nil }

func proposeLessons(tx *review.Tx, report *Report) error {
	result, err := reflection.Propose(tx, report.Reflected.answer, skills.Author{})
	report.Reflected = Reflected{Answered: true, Ignored: result.Ignored, Skipped: result.Skipped}
	report.Proposed = append(report.Proposed, result.Proposals...)
	return err
}
