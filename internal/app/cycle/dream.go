package cycle

import (
	"hone/internal/loop/review"
	"hone/internal/memory/dream"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

// Dreamt is what the cycle's dream did. Its proposals are among the report's.
type Dreamt struct {
	State dream.State `json:"state"`
	// Skipped leaves out the noise, which is most of every log.
	Skipped []dream.Skip `json:"skipped"`
	dream.Outlook

	answer *dream.Answer
}

// consultDreamer runs before the dream step takes the lock, since the user's command may call a model, or hone.
func consultDreamer(w *workspace.Workspace, report *Report) {
	var err error
	if report.Dreamt.answer, err = dream.Consult(w, dream.Request{Routine: true}); err != nil {
		w.Warn("no model was asked to dream: " + problem.Explain(err))
	}
}

func distil(tx *review.Tx, report *Report) error {
	result, err := dream.Propose(tx, dream.Request{Routine: true, Answer: report.Dreamt.answer})
	report.Dreamt = Dreamt{State: result.State, Skipped: []dream.Skip{}}
	for _, skip := range result.Skipped {
		if !skip.Noise {
			report.Dreamt.Skipped = append(report.Dreamt.Skipped, skip)
		}
	}
	report.Proposed = append(report.Proposed, result.Preferences...)
	if result.State == dream.Opened || result.State == dream.Updated {
		report.Proposed = append(report.Proposed, *result.Proposal)
	}
	// An ignored or damaged MEMORY.md holds up only the dream.
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		report.holdStep("dream", problem.Explain(err))
		return nil
	}
	if err != nil {
		return err
	}
	report.Dreamt.Outlook, err = dream.OutlookOf(tx.W)
	return err
}
