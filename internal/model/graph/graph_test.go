package graph

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/entry"
)

func failure(id, patternID string) *entry.Record {
	return &entry.Record{Pattern: patternID, Entry: entry.Entry{ID: id, Kind: entry.Error, Text: "npm install failed", Command: "npm install", Fix: "pnpm install"}}
}

// notes adds lessons with the ids 0, 1 and so on.
func notes(texts ...string) (edits Edits) {
	for i, text := range texts {
		edits.Add(fmt.Sprint(i), Note{Type: Lesson, Text: text}, time.Unix(int64(i), 0))
	}
	return edits
}

func spelled(edges []Edge) (all []string) {
	for _, e := range edges {
		all = append(all, fmt.Sprint(e.From, " ", e.Type, " ", e.To))
	}
	return all
}

func TestEvidenceLinksUpToItsRule(t *testing.T) {
	other := &entry.Record{Pattern: "PAT-B", Entry: entry.Entry{ID: "L1", Kind: entry.KnowledgeGap, SeeAlso: []string{"old-1", "a wiki page"}}}
	first := failure("E1", "PAT-A")
	first.Aliases = []string{"OLD-1"}
	g := Build([]*entry.Record{first, failure("E2", "PAT-A"), other}, []Rule{{ID: "r", Evidence: []string{"E1", "E2", "gone"}}}, Edits{})
	assert.ElementsMatch(t, []string{
		"PAT-A derived_from E1", "PAT-A derived_from E2", "LES-A derived_from PAT-A", "r derived_from LES-A", "L1 related_to E1",
	}, spelled(g.Edges))
	assert.Len(t, g.Around(func(n *Node) bool { return n.Type == Principle }, 2).Nodes, 3)
}

func TestAnEdgeFollowsItsPatternThroughRegrouping(t *testing.T) {
	edits := notes("a note")
	edits.Link(Link{From: "0", To: "pattern:E1", Type: Supports})
	assert.Contains(t, spelled(Build([]*entry.Record{failure("E0", "PAT-Z"), failure("E1", "PAT-Z")}, nil, edits).Edges), "0 supports PAT-Z")
	assert.Contains(t, spelled(Build([]*entry.Record{failure("E1", "PAT-A")}, nil, edits).Edges), "0 supports E1")
	assert.Empty(t, Build(nil, nil, edits).Edges)
}

func TestMergingKeepsEdgesAndCanBeUndone(t *testing.T) {
	edits := notes("a", "b", "c", "d")
	for _, link := range []Link{{From: "0", To: "2", Type: LedTo}, {From: "3", To: "1", Type: Supports}, {From: "0", To: "1", Type: RelatedTo}} {
		edits.Link(link)
	}
	edits.Merge(Merge{Node: "1", Into: "0"})
	g := Build(nil, nil, edits)
	assert.Equal(t, []string{"0 led_to 2", "3 supports 0"}, spelled(g.Edges))
	assert.Equal(t, []string{"1"}, g.Node("1").Merged)

	edits.Unmerge("1")
	assert.Len(t, Build(nil, nil, edits).Edges, 3)

	edits.Merge(Merge{Node: "1", Into: "0"})
	edits.Merge(Merge{Node: "0", Into: "1"})
	assert.Len(t, Build(nil, nil, edits).Nodes, 3, "opposite merges make no cycle")
}

func TestSuggest(t *testing.T) {
	g := Build(nil, nil, notes("Cache the docker layers"))
	for text, want := range map[string][]string{
		"Docker layers are large":                 {"new related_to 0"},
		"The build failed on stale docker layers": {"new caused_by 0"},
		"We should pin docker layers":             {"new supports 0"},
		"Do not cache the docker layers":          {"new contradicts 0"},
		"Docker layers cannot be users":           {"new related_to 0"},
		"Docker is slow":                          nil,
	} {
		assert.Equal(t, want, spelled(g.Suggest(&Node{ID: "new"}, text)), text)
	}
}

func TestRelatedFollowsEdges(t *testing.T) {
	edits := notes("rotate certificates", "calendar reminder", "team lunch", "unlinked")
	edits.Link(Link{From: "0", To: "1", Type: LedTo})
	edits.Link(Link{From: "1", To: "2", Type: LedTo})
	g := Build(nil, nil, edits)
	ids := func(ranked []Ranked) (all string) {
		for _, r := range ranked {
			all += r.ID
		}
		return all
	}
	assert.Equal(t, "012", ids(g.RelatedToText("certificate")))
	assert.Equal(t, "10", ids(g.RelatedToNode(g.Node("2"))))
	assert.Empty(t, g.RelatedToText("volcano"))
}

func TestDuplicates(t *testing.T) {
	edits := notes("Squash commits before merging", "Water the plants", "squash the commits before merging!", "Never squash commits before merging")
	found := Build([]*entry.Record{failure("E1", "PAT-A"), failure("E2", "PAT-A")}, nil, edits).Duplicates(0.8)
	require.Len(t, found, 1)
	assert.Equal(t, []string{"0", "2"}, []string{found[0].First.ID, found[0].Second.ID})
}

func TestDuplicatesAgreeWithComparingAllPairs(t *testing.T) {
	const threshold = 0.5
	g := Build(nil, nil, notes(invented(300)...))
	want := 0
	for at, profile := range g.index().profiles {
		for _, l := range g.index().like(profile) {
			if l.node < at && rounded(l.cosine) >= threshold {
				want++
				break
			}
		}
	}
	require.Positive(t, want)
	assert.Len(t, g.Duplicates(threshold), want)
}

func TestDrawingsKeepTextInert(t *testing.T) {
	edits := notes("\"]\nclick n1 <b>`x`%%{a}\x1b[2J\\")
	g := Build(nil, nil, edits)
	assert.Equal(t, "flowchart BT\n  n1([\"lesson 0<br/>#34;#93; click n1 #60;b#62;#96;x#96;#37;#37;#123;a#125;#92;\"])\n", g.Mermaid())
	assert.Contains(t, g.DOT(), `n1 [label="lesson 0\n&#34;&#93; click n1 &#60;b&#62;&#96;x&#96;&#37;&#37;&#123;a&#125;\\", shape=ellipse];`)
}

// invented returns texts of ten words, which are as unevenly frequent as those of a language. One in ten repeats the last.
func invented(count int) (texts []string) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, 5000)
	words := make([]string, 10)
	for i := range count {
		for j := range words {
			if i%10 != 9 || j == 0 {
				words[j] = fmt.Sprintf("w%dx", zipf.Uint64())
			}
		}
		texts = append(texts, strings.Join(words, " "))
	}
	return texts
}

// Each step builds the graph and its word index afresh, as a command does.
func BenchmarkTenThousandNodes(b *testing.B) {
	const count = 10_000
	texts := invented(count)
	edits := notes(texts...)
	for i := range 3 * count {
		edits.Link(Link{From: fmt.Sprint(i % count), To: fmt.Sprint(i * 7919 % (count - 1)), Type: Supports})
	}
	for name, step := range map[string]func(*Graph) int{
		"draw":       func(g *Graph) int { return len(g.DOT()) },
		"related":    func(g *Graph) int { return len(g.RelatedToText(texts[0])) },
		"auto-link":  func(g *Graph) int { return len(g.Suggest(&Node{}, texts[0])) },
		"duplicates": func(g *Graph) int { return len(g.Duplicates(0.8)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Positive(b, step(Build(nil, nil, edits)))
			}
		})
	}
}
