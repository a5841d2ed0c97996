package review

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/history"
)

// Forgotten says what forgetting an entry did.
type Forgotten struct {
	ID     string `json:"id"`
	Purged bool   `json:"purged"`
	// Withdrawn lists the open proposals that were worded from it.
	Withdrawn []string `json:"withdrawn"`
	// Advice says what is left for the user to do.
	Advice []string `json:"advice"`
}

// Forget hides an entry from every listing and count.
func (tx *Tx) Forget(id string) (result Forgotten, record *entry.Record, err error) {
	if record, err = tx.W.Entry(id); err != nil {
		return result, nil, err
	}
	result = Forgotten{ID: record.ID, Withdrawn: []string{}, Advice: append([]string{}, tx.quotedAdvice(record)...)}
	var events []event.Event
	if !record.Forgotten {
		events = append(events, tx.Decision(event.EntryForgotten, record.Event, nil))
	}
	for _, citing := range slices.Concat(tx.citing(record.ID), tx.dreamtFrom(record.ID)) {
		rests := restsOn(citing, record)
		if s, _ := tx.ChangeState(citing.ID); rests && s.Status == history.Active {
			result.Advice = append(result.Advice, fmt.Sprintf("rule %s in %s came from it and stays; to remove it run `hone revert %[1]s`", s.ID, s.Target))
		} else if citing.Open() && (citing.Kind == change.Skill || (rests && citing.Kind != change.Revert)) {
			result.Withdrawn = append(result.Withdrawn, citing.ID)
			events = append(events, Withdrawal(citing.ID, "the entry behind it was forgotten"))
		}
	}
	return result, record, tx.Record("Forget "+record.ID, events...)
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
