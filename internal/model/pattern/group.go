package pattern

import (
	"cmp"
	"slices"

	"hone/internal/model/entry"
	"hone/internal/text/similarity"
)

// Prefix starts every pattern id.
const Prefix = "PAT-"

// These bound the work for one entry, so that grouping never compares all pairs.
const (
	examplesPerTerm  = 40
	examplesCompared = 12
)

// Memo is one thing that the grouper remembers under a key: a mark's pattern, an example, or an example that has a term.
type Memo struct {
	Pattern string `json:"pattern,omitempty"`
	Example string `json:"example,omitempty"`
	Text    string `json:"text,omitempty"`
	Program string `json:"program,omitempty"`
	// Joined marks an example that was itself matched by wording. Those that
	// match it set no further example, so a pattern cannot drift step by step.
	Joined bool `json:"joined,omitempty"`
}

// Note is a memo to save, with the counter of the entry that gave rise to it.
type Note struct {
	Memo
	Key     string
	Counter int64
}

// Grouper assigns entries to patterns. Fed in ledger order, it gives the same answer whether it starts
// from nothing or resumes from saved notes. Notes are only added to, so it can resume from any counter.
type Grouper struct {
	saved    func(key string, limit int) []Memo
	known    map[string][]Memo
	unsaved  []Note
	counter  int64
	profiles map[string]similarity.Profile
}

// NewGrouper starts afresh if saved is nil. Else saved returns the last so many memos under a key, oldest first.
func NewGrouper(saved func(key string, limit int) []Memo) *Grouper {
	return &Grouper{saved: saved, known: map[string][]Memo{}, profiles: map[string]similarity.Profile{}}
}

// TakeNotes returns what there is to save since it was last called.
func (g *Grouper) TakeNotes() []Note {
	notes := g.unsaved
	g.unsaved = nil
	return notes
}

func (g *Grouper) memos(key string) []Memo {
	memos, known := g.known[key]
	if !known && g.saved != nil {
		memos = g.saved(key, examplesPerTerm)
		g.known[key] = memos
	}
	return memos
}

func (g *Grouper) memo(key string) Memo {
	if memos := g.memos(key); len(memos) > 0 {
		return memos[0]
	}
	return Memo{}
}

func (g *Grouper) note(key string, memo Memo) {
	memos := g.memos(key)
	g.known[key] = append(memos[max(len(memos)+1-examplesPerTerm, 0):], memo)
	g.unsaved = append(g.unsaved, Note{memo, key, g.counter})
}

// Assign returns the pattern of the next entry, which the event with this id and counter added.
func (g *Grouper) Assign(eventID string, counter int64, traits Traits) (id string) {
	g.counter = counter
	if traits.Key != "" {
		id = newID("key " + traits.Key)
	}
	for _, mark := range traits.Seeks {
		id = cmp.Or(id, g.memo(mark).Pattern)
	}
	if isNewText := traits.Text != "" && g.memo(exampleKey(traits)).Pattern == ""; isNewText {
		id = g.placeText(id, eventID, traits)
	}
	id = cmp.Or(id, firstID(eventID, traits))
	for _, mark := range slices.Concat(traits.Seeks, traits.Offers) {
		if g.memo(mark).Pattern == "" {
			g.note(mark, Memo{Pattern: id})
		}
	}
	return id
}

func exampleKey(traits Traits) string {
	return mark("example", traits.Family, traits.Program, traits.Text)
}

// placeText finds a pattern by wording if the entry has none yet, and keeps the wording as an example.
func (g *Grouper) placeText(id, eventID string, traits Traits) string {
	profile := similarity.Of(traits.Text)
	var match Memo
	if id == "" && !traits.Diagnosed {
		match = g.closest(traits, profile)
	}
	id = cmp.Or(id, match.Pattern, firstID(eventID, traits))
	if match.Joined {
		return id
	}
	key := exampleKey(traits)
	g.note(key, Memo{Pattern: id, Text: traits.Text, Program: traits.Program, Joined: match.Pattern != ""})
	for _, term := range profile.Terms() {
		g.note(traits.Family+" "+term, Memo{Example: key})
	}
	return id
}

// closest returns the example that is most alike in wording, if any is the same lesson.
func (g *Grouper) closest(traits Traits, profile similarity.Profile) (best Memo) {
	bestScore := 0.0
	for _, near := range g.candidates(traits.Family, profile) {
		key := near.key
		example := g.memo(key)
		if example.Program != "" && traits.Program != "" && example.Program != traits.Program {
			continue
		}
		if _, known := g.profiles[key]; !known {
			g.profiles[key] = similarity.Of(example.Text)
		}
		if score := similarity.Sameness(profile, g.profiles[key]); score > bestScore {
			best = example
			bestScore = score
		}
	}
	return best
}

// candidate is an example, and the weight of the terms that it shares with a text.
type candidate struct {
	key    string
	shared int
}

func (c candidate) compare(other candidate) int {
	if c.shared != other.shared {
		return other.shared - c.shared
	}
	return cmp.Compare(c.key, other.key)
}

// candidates returns the few examples that share most with a text, best first.
func (g *Grouper) candidates(family string, profile similarity.Profile) []candidate {
	shared := make(map[string]int, examplesPerTerm*len(profile.Terms()))
	for _, term := range profile.Terms() {
		examples := g.memos(family + " " + term)
		for _, filed := range examples {
			// A term counts for more the fewer examples have it.
			shared[filed.Example] += 2*examplesPerTerm - len(examples)
		}
	}
	best := make([]candidate, 0, examplesCompared+1)
	for key, weight := range shared {
		next := candidate{key, weight}
		if len(best) < examplesCompared || next.compare(best[len(best)-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, next, candidate.compare)
			best = slices.Insert(best, at, next)[:min(len(best)+1, examplesCompared)]
		}
	}
	return best
}

// firstID names a pattern after what its first entry is, so the name outlasts that entry where it can.
func firstID(eventID string, traits Traits) string {
	if len(traits.Seeks) > 0 {
		return newID(traits.Seeks[0])
	}
	return newID(eventID)
}

func newID(seed string) string { return Prefix + entry.Code(seed, 8) }
