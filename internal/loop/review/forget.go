package review

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/history"
)

// Forgotten says what forgetting an entry did.
type Forgotten struct {
	ID     string `json:"id"`
	Purged bool   `json:"purged"`
	// LocalOnly means that the purged words had never entered git, so no history was rewritten.
	LocalOnly bool `json:"local_only,omitempty"`
	// Withdrawn lists the open proposals that were worded from it.
	Withdrawn []string `json:"withdrawn"`
	// Advice says what is left for the user to do.
	Advice []string `json:"advice"`
}

// Forget hides an entry or a turn from every listing, count and brief.
func (tx *Tx) Forget(target capture.Target) (result Forgotten, err error) {
	record := target.Record
	result = Forgotten{ID: record.ID, Withdrawn: []string{}, Advice: append([]string{}, tx.quotedAdvice(record)...)}
	var events []event.Event
	if !record.Forgotten {
		events = append(events, tx.Decision(event.EntryForgotten, record.Event, nil))
	}
	for _, citing := range tx.drawnFrom(target) {
		rests := restsOn(citing, record)
		needsIt := citing.Kind == change.Skill || (rests && citing.Kind != change.Revert)
		if s, _ := tx.ChangeState(citing.ID); rests && s.Status == history.Active {
			result.Advice = append(result.Advice, fmt.Sprintf("rule %s in %s came from it and stays; to remove it run `hone revert %[1]s`", s.ID, s.Target))
		} else if citing.Open() && needsIt {
			result.Withdrawn = append(result.Withdrawn, citing.ID)
			events = append(events, Withdrawal(citing.ID, "the entry behind it was forgotten"))
		}
	}
	return result, tx.Record("Forget "+record.ID, events...)
}

// drawnFrom returns the proposals that may quote an entry or a turn. A drafted skill quotes the requests of the sessions that it names.
func (v *View) drawnFrom(target capture.Target) change.Records {
	if !target.BareTurn {
		return slices.Concat(v.citing(target.ID), v.dreamtFrom(target.ID))
	}
	return v.Records.Where(func(r *change.Record) bool {
		return r.Kind == change.Skill && strings.Contains(r.Patch, "Session `"+target.Session+"`")
	})
}

func restsOn(proposal *change.Record, record *entry.Record) bool {
	return proposal.WordedBy == record.ID || len(proposal.Evidence) == 1 || proposal.HasItems()
}

// quotedAdvice names the summaries and daily logs that still cite an entry, in text that hone did not write and so does not edit.
func (v *View) quotedAdvice(record *entry.Record) (advice []string) {
	files := os.DirFS(v.W.Dir)
	// A summary is filed under the day on which its session ended, in the user's time zone.
	for day := -1; day <= 2; day++ {
		date := record.At.AddDate(0, 0, day).Format(time.DateOnly)
		names, _ := fs.Glob(files, "memory/sessions/"+date+"*.md") // The pattern is valid.
		for _, name := range append(names, "memory/"+date+".md") {
			if content, _ := v.W.Editor.OnDisk(name); bytes.Contains(content, []byte(record.ID)) {
				advice = append(advice, name+" quotes it; edit that file by hand, and mind that your branch's history may have it too")
			}
		}
	}
	return advice
}
