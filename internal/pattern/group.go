package pattern

import (
	"cmp"
	"maps"
	"slices"

	"hone/internal/entry"
	"hone/internal/wording"
)

// Prefix starts every pattern id.
const Prefix = "PAT-"

// These bound the work for one entry, so that grouping never compares all pairs.
const (
	examplesPerTerm  = 40
	examplesCompared = 12
)

// Memo is what the grouper remembers under one key: a mark's pattern, a term's examples, or an example.
type Memo struct {
	Pattern  string   `json:"pattern,omitempty"`
	Examples []string `json:"examples,omitempty"`
	Text     string   `json:"text,omitempty"`
	Program  string   `json:"program,omitempty"`
	// Joined marks an example that was itself matched by wording. Those that
	// match it set no further example, so a pattern cannot drift step by step.
	Joined bool `json:"joined,omitempty"`
}

// Grouper assigns entries to patterns. Fed in ledger order, it gives the same
// answer whether it starts from nothing or resumes from saved memos.
type Grouper struct {
	// Changed holds the memos to save.
	Changed map[string]Memo

	saved    func(key string) Memo
	profiles map[string]wording.Profile
}

// NewGrouper resumes from saved memos, or starts afresh if saved is nil.
func NewGrouper(saved func(key string) Memo) *Grouper {
	return &Grouper{Changed: map[string]Memo{}, saved: saved, profiles: map[string]wording.Profile{}}
}

func (g *Grouper) memo(key string) Memo {
	if memo, changed := g.Changed[key]; changed || g.saved == nil {
		return memo
	}
	return g.saved(key)
}

// Assign returns the pattern of the next entry, which the event with this id added.
func (g *Grouper) Assign(eventID string, traits Traits) (id string) {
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
			g.Changed[mark] = Memo{Pattern: id}
		}
	}
	return id
}

func exampleKey(traits Traits) string {
	return mark("example", traits.Family, traits.Program, traits.Text)
}

// placeText finds a pattern by wording if the entry has none yet, and keeps the wording as an example.
func (g *Grouper) placeText(id, eventID string, traits Traits) string {
	profile := wording.Of(traits.Text)
	var match Memo
	if id == "" && !traits.Diagnosed {
		match = g.closest(traits, profile)
	}
	id = cmp.Or(id, match.Pattern, firstID(eventID, traits))
	if match.Joined {
		return id
	}
	key := exampleKey(traits)
	g.Changed[key] = Memo{Pattern: id, Text: traits.Text, Program: traits.Program, Joined: match.Pattern != ""}
	for _, term := range profile.Terms() {
		examples := g.memo(traits.Family + " " + term).Examples
		g.Changed[traits.Family+" "+term] = Memo{Examples: append(examples[max(len(examples)+1-examplesPerTerm, 0):], key)}
	}
	return id
}

func (g *Grouper) closest(traits Traits, profile wording.Profile) (best Memo) {
	// A shared term counts for more the fewer examples have it.
	shared := map[string]int{}
	for _, term := range profile.Terms() {
		examples := g.memo(traits.Family + " " + term).Examples
		for _, key := range examples {
			shared[key] += 2*examplesPerTerm - len(examples)
		}
	}
	keys := slices.SortedFunc(maps.Keys(shared), func(a, b string) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	bestScore := 0.0
	for _, key := range keys[:min(len(keys), examplesCompared)] {
		example := g.memo(key)
		if example.Program != "" && traits.Program != "" && example.Program != traits.Program {
			continue
		}
		if _, known := g.profiles[key]; !known {
			g.profiles[key] = wording.Of(example.Text)
		}
		if score := wording.Similarity(profile, g.profiles[key]); score >= wording.Same && score > bestScore {
			best, bestScore = example, score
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
