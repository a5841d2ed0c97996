package hook

import (
	"errors"
	"slices"
	"strings"

	"hone/internal/advice"
	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/inert"
	"hone/internal/recall"
	"hone/internal/review"
	"hone/internal/session"
	"hone/internal/step"
	"hone/internal/terms"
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
	typed := step.Typed(r.event.Step.Text)
	if r.event.Chat {
		if r.relayDecision(typed) {
			return nil
		}
		err = r.open()
		// The diffs have a size limit of their own, so they come after all that counts against the budget.
		defer func() { err = errors.Join(err, r.offerReview()) }()
	}
	_, failed := r.tell(aboutPrompt, r.memoriesFor(strings.ToValidUTF8(typed[:min(len(typed), askedBytes)], "")))
	return errors.Join(err, failed)
}

func (r *run) memoriesFor(prompt string) (hints []hint) {
	topic := topicOf(prompt)
	if len(topic.words) == 0 {
		return nil
	}
	r.consult(func(p *place) error {
		if !p.Index.SearchIsNear() {
			p.behind.Store(true)
			return nil
		}
		d, err := p.desk()
		if err != nil {
			return err
		}
		// The host loads the guidance files by itself.
		filter := recall.Filter{Kinds: []recall.Kind{recall.Entry, recall.Memory, recall.Skill}, Project: p.project, Global: true}
		answer, err := recall.Search(d, recall.Query{Text: prompt, Filter: filter, Limit: searched})
		var seen []string
		for _, result := range answer.Results {
			if result.Note != "" || !topic.isMetBy(result.Text+" "+result.Match) || len(inert.Flags(result.Text)) > 0 {
				continue
			}
			key, source := result.Source(), result.Source()
			if result.Path == "" {
				key = r.patternWorthRecalling(d, result.ID)
			} else if p != r.home() {
				source = p.Dir + "/" + source
			}
			if key == "" || slices.Contains(seen, key) {
				continue
			}
			if seen = append(seen, key); r.event.Chat {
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
func (r *run) patternWorthRecalling(d *review.Desk, entryID string) string {
	records, _ := d.W.Index.EntriesCalled([]string{entryID})
	if len(records) == 0 {
		return ""
	}
	e := records[0]
	justNow := e.Session == r.event.Step.Session && r.Options.Now.Sub(e.At) < session.Silence
	if justNow || e.Status == entry.Promoted || e.Dismissed() || advice.Remedy(&e.Entry) == "" {
		return ""
	}
	if slices.ContainsFunc(d.Book, func(p *change.Record) bool { return p.Rejected != nil && slices.Contains(p.Evidence, e.ID) }) {
		return ""
	}
	return e.Pattern
}

// topic is the words of a prompt that say what it is about.
type topic struct {
	cutter *terms.Cutter
	words  map[string]bool
}

// smallTalk steers a conversation and says nothing of its subject.
const smallTalk = "ok okay yes yeah yep no nope sure thanks thank please hi hello hey great good nice cool fine done go ahead continue " +
	"proceed try again now next help let need want use make get just like know think work look see tell " +
	"好的 谢谢 你好 继续 可以 一下 帮我 这个 那个 什么 怎么 我们 现在"

func topicOf(prompt string) topic {
	t := topic{cutter: &terms.Cutter{}}
	t.words = t.wordsOf(prompt)
	for word := range t.wordsOf(smallTalk) {
		delete(t.words, word)
	}
	return t
}

func (t topic) wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for _, term := range t.cutter.Cut(text) {
		if term.Role == terms.Word && len(term.Text) > 1 {
			words[term.Text] = true
		}
	}
	return words
}

// isMetBy asks more than a search does, which ranks whatever shares one word: noise teaches an agent to ignore hints.
func (t topic) isMetBy(text string) bool {
	const short, long = 2, 15
	shared, needed := 0, 2
	for word := range t.wordsOf(text) {
		if t.words[word] {
			shared++
		}
	}
	if len(t.words) <= short {
		needed = 1
	} else if len(t.words) > long {
		needed = 3
	}
	return shared >= needed
}
