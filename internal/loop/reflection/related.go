package reflection

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"hone/internal/text/strutil"
	"hone/internal/text/tokenize"
)

const (
	// An earlier turn is related to a new one from this cosine of their words, weighted by rarity.
	leastRelated = 0.25
	// Each new turn brings back at most so many earlier ones.
	relatedPerTurn = 2
	// Only the newest earlier turns are searched, and only the start of each.
	searchedTurns = 5000
	searchedBytes = 1000
)

// relatedPast returns the earlier turns that a new one may be repeating in other words, closest first.
func relatedPast(fresh, past []*group) []*group {
	past = past[max(len(past)-searchedTurns, 0):]
	if len(fresh) == 0 || len(past) == 0 {
		return nil
	}
	var cutter tokenize.Cutter
	words := map[*group][]string{}
	spread := map[string]int{}
	for _, g := range slices.Concat(past, fresh) {
		words[g] = contentWords(&cutter, g.newest().text)
		for _, word := range words[g] {
			spread[word]++
		}
	}
	weight := func(word string) float64 {
		return math.Pow(math.Log(1+float64(len(words))/float64(spread[word])), 2)
	}
	length := map[*group]float64{}
	holders := map[string][]*group{} // the earlier turns that have each word
	for _, g := range past {
		length[g] = vectorLength(words[g], weight)
		for _, word := range words[g] {
			holders[word] = append(holders[word], g)
		}
	}

	closeness := map[*group]float64{}
	for _, g := range fresh {
		own := vectorLength(words[g], weight)
		cosines := map[*group]float64{}
		for _, word := range words[g] {
			wordWeight := weight(word)
			for _, holder := range holders[word] {
				cosines[holder] += wordWeight / (own * length[holder])
			}
		}
		maps.DeleteFunc(cosines, func(_ *group, cosine float64) bool { return cosine < leastRelated })
		closest := highestFirst(cosines)
		for _, earlier := range closest[:min(len(closest), relatedPerTurn)] {
			closeness[earlier] = max(closeness[earlier], cosines[earlier])
		}
	}
	return highestFirst(closeness)
}

func contentWords(cutter *tokenize.Cutter, text string) (words []string) {
	for _, term := range cutter.Cut(strutil.ClipBytes(text, searchedBytes)) {
		if term.Role == tokenize.Word {
			words = append(words, term.Text)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func vectorLength(words []string, weight func(string) float64) float64 {
	sum := 0.0
	for _, word := range words {
		sum += weight(word)
	}
	return math.Sqrt(sum)
}

func highestFirst(scores map[*group]float64) []*group {
	return slices.SortedFunc(maps.Keys(scores), func(a, b *group) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.id(), b.id()))
	})
}
