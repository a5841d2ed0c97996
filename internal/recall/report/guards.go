package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/model/session"
	"hone/internal/text/strutil"
)

// Prevention is what one guard stopped.
type Prevention struct {
	Guard    string `json:"guard"`
	Text     string `json:"text"`
	Calls    int    `json:"calls"`
	Sessions int    `json:"sessions"`
	// Repeated counts the calls that ran soon afterwards all the same.
	Repeated int `json:"repeated"`
}

// prevented lists the guards that stopped a call, the busiest first.
func prevented(view *review.View, since time.Time) (Section[Prevention], error) {
	attempts, err := guards.Attempts(view.W, since)
	if err != nil {
		return Section[Prevention]{}, err
	}
	calls := map[string]int{}
	repeated := map[string]int{}
	marks := map[string]map[string][]session.Mark{} // by guard, then by stream
	for _, attempt := range attempts {
		calls[attempt.Guard]++
		if ran, err := guards.WasRepeated(view.W, attempt); err != nil {
			return Section[Prevention]{}, err
		} else if ran {
			repeated[attempt.Guard]++
		}
		if marks[attempt.Guard] == nil {
			marks[attempt.Guard] = map[string][]session.Mark{}
		}
		stream := session.Stream(attempt.Session, attempt.At)
		marks[attempt.Guard][stream] = append(marks[attempt.Guard][stream], session.Mark{At: attempt.At})
	}
	var all []Prevention
	for id, streams := range marks {
		p := Prevention{Guard: id, Text: "Guard " + id, Calls: calls[id], Repeated: repeated[id]}
		if record := view.Records.Find(id); record != nil {
			p.Text = record.Text
		}
		for stream, moments := range streams {
			p.Sessions += len(session.Split(stream, moments).Starts)
		}
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b Prevention) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Guard, b.Guard)) })
	return sectionOf(all), nil
}

func (p Prevention) line() string {
	facts := fmt.Sprintf("stopped %s in %s", strutil.Plural(p.Calls, "call"), strutil.Plural(p.Sessions, "conversation"))
	if p.Repeated > 0 {
		facts += fmt.Sprintf("; %d ran on a later try", p.Repeated)
	}
	return fmt.Sprintf("%s (%s)", quote(p.Text), facts)
}
