package graph

import (
	"slices"
	"strings"
	"unicode"

	"hone/internal/text/similarity"
)

const (
	leastShared = 2
	// mostAutoLinks keeps a node of common words from being tied to everything.
	mostAutoLinks = 5

	errorWords      = "error|errors|fail|fails|failed|failing|failure|wrong|错误|失败|报错"
	supportWords    = "should|prefer|prefers|use|uses|应该|优先|使用"
	oppositionWords = "not|never|don't|instead|rather|不要|而不是"
)

// Suggest returns edges from a node to those that share at least two terms with text. It looks only at the
// closest few, and skips those that are linked to it already, so asking again after adding them gives nothing.
func (g *Graph) Suggest(node *Node, text string) (edges []Edge) {
	x := g.index()
	text = opening(text)
	profile := similarity.Of(text)
	like := slices.DeleteFunc(x.like(profile), func(l match) bool {
		other := g.Nodes[l.node]
		return l.shared < leastShared || other == node || (node.pattern != "" && other.pattern == node.pattern)
	})
	for _, l := range like[:min(len(like), mostAutoLinks)] {
		other := g.Nodes[l.node]
		if len(g.Between(node.ID, other.ID)) == 0 {
			edges = append(edges, Edge{
				From:   node.ID,
				To:     other.ID,
				Type:   relation(text, profile, other, x.profiles[l.node]),
				Origin: Auto,
			})
		}
	}
	return edges
}

func relation(text string, profile similarity.Profile, other *Node, theirs similarity.Profile) EdgeType {
	_, saysError := after(text, errorWords)
	_, saysSupport := after(text, supportWords)
	// Advice not to do what an event describes does not contradict that event.
	advises := other.Type != Event && other.Type != Pattern
	switch {
	case advises && (similarity.Contradicts(profile, theirs) || rejects(text, other.Text, theirs)):
		return Contradicts
	case saysError:
		return CausedBy
	case saysSupport:
		return Supports
	}
	return RelatedTo
}

// rejects reports whether text says "not X" of something that the other text speaks of with no such word.
func rejects(text, other string, theirs similarity.Profile) bool {
	rest, opposes := after(text, oppositionWords)
	if _, alsoOpposes := after(opening(other), oppositionWords); !opposes || alsoOpposes {
		return false
	}
	if end := strings.IndexAny(rest, ",;，；。"); end >= 0 {
		rest = rest[:end]
	}
	refused := similarity.Of(rest).Terms()
	return len(refused) > 0 && !slices.ContainsFunc(refused, func(term string) bool {
		return !slices.Contains(theirs.Terms(), term)
	})
}

// after returns what follows one of some words in text. English words must stand whole.
func after(text, words string) (rest string, found bool) {
	text = strings.ToLower(text)
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] <= unicode.MaxASCII && unicode.IsLetter(rune(text[at]))
	}
	for word := range strings.SplitSeq(words, "|") {
		for end := 0; ; {
			offset := strings.Index(text[end:], word)
			if offset < 0 {
				break
			}
			start := end + offset
			end = start + len(word)
			if word[0] > unicode.MaxASCII || (!joins(start-1) && !joins(end)) {
				return text[end:], true
			}
		}
	}
	return "", false
}
