package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type graphEdge struct{ From, To, Type, Origin string }

type graphNode struct {
	ID, Type, Text string
	Tags, Merged   []string
	Edges          []graphEdge
}

type graphView struct {
	Nodes []graphNode
	Edges []graphEdge
}

func TestGraphLinksTheLedgerUpByItself(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	assert.JSONEq(t, `{"nodes":[],"edges":[]}`, s.hone("graph", "--json"))
	s.logNpmFailure("a", "b")
	first := s.entries()[0]
	rule := s.approve(ask[proposal](s, "promote", first.ID).ID)

	var types []string
	for _, node := range ask[graphView](s, "graph", rule.ID, "--depth", "3").Nodes {
		types = append(types, node.Type)
	}
	assert.ElementsMatch(t, []string{"event", "event", "pattern", "lesson", "principle"}, types)
	assert.Contains(t, s.hone("graph", "query", "type:pattern"), "derived_from "+first.ID)
	assert.Contains(t, s.hone("graph", "--format", "mermaid"), "flowchart")
	assert.Contains(t, s.hone("graph", "--format", "dot"), "digraph")
	assert.Len(t, ask[[]graphNode](s, "graph", "related", first.ID), 4)
	s.fails(3, "graph", "remove", first.ID)

	s.hone("revert", rule.ID, "--yes")
	assert.Empty(t, ask[graphView](s, "graph", "type:principle").Nodes)
	s.hone("forget", first.ID)
	assert.NotContains(t, s.hone("graph"), first.ID)
}

func TestGraphEditsLastInTheLedger(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	add := func(args ...string) graphNode { return ask[graphNode](s, append([]string{"graph", "add"}, args...)...) }
	fact := add("knowledge", "The package mirror lags by an hour", "--tag", "ci")
	outage := add("event", "The release failed on the package mirror")
	assert.Equal(t, []graphEdge{{outage.ID, fact.ID, "caused_by", "auto"}}, outage.Edges)
	assert.Empty(t, ask[graphNode](s, "graph", "auto-link", outage.ID).Edges, "it is linked already")
	twin := add("knowledge", "the package mirror lags an hour", "--tag", "npm", "--no-link")
	wait := add("principle", "Wait before publishing, with password=hunter2secret99")
	assert.NotContains(t, s.git("log", "-p", "hone/ledger"), "hunter2secret99")
	s.hone("graph", "link", wait.ID, twin.ID, "derived_from")

	pairs := ask[[]struct{ First, Second graphNode }](s, "graph", "duplicates")
	require.Len(t, pairs, 1)
	assert.ElementsMatch(t, []string{fact.ID, twin.ID}, []string{pairs[0].First.ID, pairs[0].Second.ID})

	apart := s.hone("graph", "--json")
	s.hone("graph", "merge", fact.ID, twin.ID, "--dry-run")
	assert.Equal(t, apart, s.hone("graph", "--json"))
	merged := ask[graphNode](s, "graph", "merge", fact.ID, twin.ID)
	assert.Equal(t, []string{"ci", "npm"}, merged.Tags)
	assert.Len(t, merged.Edges, 2)
	assert.Len(t, ask[graphView](s, "graph", "tag:NPM").Nodes, 3)
	s.fails(3, "graph", "merge", twin.ID, fact.ID)

	whole := s.hone("graph", "--json")
	require.NoError(t, os.RemoveAll(s.path(".git/hone/index")))
	assert.Equal(t, whole, s.hone("graph", "--json"))
	s.git("clone", "-q", ".", "../copy")
	assert.Equal(t, whole, s.in("../copy").hone("graph", "--json"))

	s.hone("graph", "unmerge", twin.ID)
	assert.Equal(t, apart, s.hone("graph", "--json"))
	s.hone("graph", "unlink", fact.ID, outage.ID)
	s.hone("graph", "remove", wait.ID)
	assert.Empty(t, ask[graphView](s, "graph").Edges)

	for _, wrong := range [][]string{
		{"add", "thing", "x"}, {"add", "lesson", " "}, {"link", fact.ID, twin.ID, "likes"}, {"NOD-"}, {"type:thing"},
		{"--format", "svg"}, {"duplicates", "--threshold", "2"},
	} {
		s.fails(2, append([]string{"graph"}, wrong...)...)
	}
	s.fails(1, "graph", "link", fact.ID, wait.ID)
}
