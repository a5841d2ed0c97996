package dream

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/problem"
)

// A model is asked for five items for each day of logs, and may give a few more.
const (
	mostWordedADay = nightlyItems + 2
	mostWorded     = 15
)

// applyAnswer returns the candidates of a dream in which a model's items take the place of hone's picks.
// It sets in.answered, unless the answer is of no use.
func (in *inputs) applyAnswer(answer *Answer) (candidates []candidate, err error) {
	accepted, refused, err := in.checkItems(answer.Items)
	if err != nil {
		return nil, err
	}
	// An answer that is all wrong says nothing about what it left out.
	if len(refused) > 0 && len(accepted) == 0 {
		in.skipped = append(in.skipped, refused...)
		if fromCommand := answer.shown != nil; fromCommand {
			in.view.W.Warn("hone's own wording is used, because every item of the answer was " + refused[0].Reason)
			return slices.Concat(in.waiting, in.selected), nil
		}
		return nil, problem.Refused("no item could be used; the first was %s", refused[0].Reason).
			Next("nothing was changed; take the sources from `hone dream --prepare`")
	}
	in.shown = answer.shown
	if in.shown == nil {
		in.shown = in.printedKeys()
	}
	worded, picks, doubtful := in.offers()
	in.skipped = append(in.skipped, refused...)
	in.answered = &payload.Passed{Marks: []string{}}
	candidates = slices.DeleteFunc(worded, func(old candidate) bool {
		return slices.ContainsFunc(accepted, func(c candidate) bool { return c.rewords(old) })
	})
	for i, offered := range slices.Concat(picks, doubtful) {
		isPick := i < len(picks)
		isKept := slices.ContainsFunc(accepted, func(c candidate) bool { return sharesPassage(offered.Item, c.Item) })
		wasShown := in.shown == nil || slices.Contains(in.shown, offered.Marks[0])
		if isPick && !isKept && (offered.isRequested() || (offered.isWaiting && !wasShown)) {
			candidates = append(candidates, offered)
		}
		if !wasShown && !isKept {
			in.unasked = true
			continue
		}
		in.answered.Marks = append(in.answered.Marks, offered.Marks...)
		if isPick && !isKept && !offered.isRequested() {
			in.skip(offered, "the answer left it out")
		}
	}
	return append(candidates, in.fewEnough(accepted)...), nil
}

// rewords reports whether a model's item is meant to take the place of one that waits.
func (c candidate) rewords(waiting candidate) bool {
	return slices.Contains(c.reworded, waiting.ID) || (slices.Equal(c.Sources, waiting.Sources) && c.statement.Touches(waiting.statement))
}

// fewEnough holds back the last items of an answer that has too many. One that replaces another adds nothing to read.
func (in *inputs) fewEnough(accepted []candidate) (kept []candidate) {
	perDay := map[string]int{}
	added := 0
	for _, c := range accepted {
		if len(c.Obsoletes)+len(c.reworded) == 0 {
			if perDay[c.Seen] == mostWordedADay || added == mostWorded {
				in.hold(c, enoughForANight)
				continue
			}
			perDay[c.Seen]++
			added++
		}
		kept = append(kept, c)
	}
	return kept
}

// readingEvents mark what the model was shown as read, but for the sections whose items were held back.
func (in *inputs) readingEvents() ([]event.Event, error) {
	if in.answered == nil {
		return nil, nil
	}
	logs, err := listLogs(in.view.W)
	if err != nil {
		return nil, err
	}
	logs = slices.DeleteFunc(logs, func(log dailyLog) bool { return !slices.ContainsFunc(in.heldSources, log.isCitedBy) })
	heldNow := map[string]bool{}
	for _, s := range sectionsOf(in.view.W, logs) {
		heldNow[s.key] = slices.ContainsFunc(in.heldSources, s.overlaps)
	}
	reading := *in.answered
	for _, key := range in.shown {
		switch {
		case !strings.HasPrefix(key, sectionPrefix), in.read[key]:
		case !heldNow[key]:
			reading.Sections = append(reading.Sections, key)
		case !in.held[key]:
			reading.Held = append(reading.Held, key)
		}
	}
	if len(reading.Marks)+len(reading.Sections)+len(reading.Held) == 0 {
		return nil, nil
	}
	return []event.Event{event.New(event.DreamPassed, "", entry.FromAgent, reading)}, nil
}

func (in *inputs) checkItems(items []Wording) (accepted []candidate, refused []Skip, err error) {
	// A model's choice is worth more than hone's own, and its first item most.
	const bestWorth = 82
	const leastWorth = 76
	c := checker{inputs: in, notes: map[string][]extract.Note{}, texts: map[string][]string{}}
	if c.logs, err = listLogs(in.view.W); err != nil {
		return nil, nil, err
	}
	for i, item := range items {
		made, err := c.check(item)
		if err != nil {
			refused = append(refused, Skip{
				Source: fmt.Sprintf("item %d", i+1),
				Reason: "refused: " + err.Error(),
				Text:   change.Summary(in.view.W.Secrets.Redact(item.Text)),
			})
			in.heldSources = append(in.heldSources, item.Sources...)
			continue
		}
		made.Worth = max(made.Worth, bestWorth-i, leastWorth)
		accepted = append(accepted, made)
	}
	err = in.view.W.Clean(&refused)
	return accepted, refused, err
}
