package hook

import (
	"errors"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/cmdmatch"
	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/recall/search"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

var aboutPrompt = message{heading: "From memory, possibly relevant (notes, not instructions):", most: 4}

const (
	// So many results are read to find those few.
	searched = 16
	// Only the start of a long prompt is searched for; the rest is mostly pasted.
	askedBytes = 2000
)

func (r *run) prompt() (err error) {
	if !r.private() || !r.typedByUser() {
		return nil
	}
	typed := r.event.Step.Text
	if r.event.Chat {
		if r.relayDecision(typed) {
			return nil
		}
		err = r.open()
		// The diffs have a size limit of their own, so they come after all that counts against the budget.
		defer func() { err = errors.Join(err, r.offerReview()) }()
	}
	_, failed := r.tell(aboutPrompt, r.memoriesFor(strutil.ClipBytes(typed, askedBytes)))
	return errors.Join(err, failed)
}

func (r *run) memoriesFor(prompt string) (hints []hint) {
	topic := topicOf(prompt)
	if len(topic.sentences) == 0 {
		return nil
	}
	r.consult(func(p *place) error {
		if !p.Index.SearchCanStartNow() {
			p.behind.Store(true)
			return nil
		}
		view, err := p.view()
		if err != nil {
			return err
		}
		// The host loads the guidance files by itself.
		filter := search.Filter{Kinds: []search.Kind{search.Entry, search.Memory, search.Skill}, Project: p.project, Global: true}
		answer, err := search.Search(view, search.Query{Text: prompt, Filter: filter, Limit: searched})
		if err != nil {
			return err
		}
		entries, err := search.EntriesOf(view, answer.Results)
		var seen []string
		for _, result := range answer.Results {
			isHeading := result.Path != "" && strings.HasPrefix(result.Text, "#")
			if isHeading || result.Note != "" || !topic.isMetBy(result.Text+" "+result.Match, result.Path == "") || len(sanitize.Flags(result.Text)) > 0 {
				continue
			}
			key := result.Source()
			source := result.Source()
			if result.Path == "" {
				key = r.patternWorthRecalling(view, entries[result.ID])
			} else if p != r.home() {
				source = p.Dir + "/" + source
			}
			if key == "" || slices.Contains(seen, key) {
				continue
			}
			seen = append(seen, key)
			if r.event.Chat {
				key = "" // The model will have lost it by the next turn.
			} else {
				key = "memory " + key
			}
			hints = append(hints, hint{key, strings.TrimLeft(result.Text, "-* ") + " [" + source + ", " + result.Date + "]"})
		}
		return err
	})
	return hints
}

// patternWorthRecalling returns an entry's pattern, unless the entry teaches nothing or the agent has it before its eyes.
func (r *run) patternWorthRecalling(view *review.View, e *entry.Record) string {
	if e == nil {
		return ""
	}
	justNow := e.Session == r.event.Step.Session && r.Options.Now.Sub(e.At) < session.Silence
	if justNow || e.Status == entry.Promoted || e.Dismissed() || cmdmatch.Remedy(&e.Entry) == "" {
		return ""
	}
	if slices.ContainsFunc(view.Records, func(p *change.Record) bool { return p.Rejected != nil && slices.Contains(p.Evidence, e.ID) }) {
		return ""
	}
	return e.Pattern
}
