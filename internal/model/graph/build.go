package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
)

// lessonSample is how many of a pattern's newest entries are read to word its lesson.
const lessonSample = 12

// Rule is guidance that is in force.
type Rule struct {
	ID, Text, File string
	At             time.Time
	Evidence       []string // entry ids
}

// builder gathers edges by ref, since their ends are known only once the merges are made.
type builder struct {
	*Graph
	derived []Link
	// mostGeneral is, for each entry, the most general node that was made from it.
	mostGeneral map[string]string
}

// Build derives the graph from entries, oldest first, and rules, then makes the edits.
// An edit that names a node which is no longer there has no effect.
func Build(records []*entry.Record, rules []Rule, edits Edits) *Graph {
	b := builder{
		Graph:       &Graph{Nodes: []*Node{}, names: map[string]*Node{}, into: map[*Node]*Node{}},
		mostGeneral: map[string]string{},
	}
	patterns := map[string][]*entry.Record{}
	for _, record := range records {
		b.addEntry(record)
		patterns[record.Pattern] = append(patterns[record.Pattern], record)
	}
	for _, id := range slices.Sorted(maps.Keys(patterns)) {
		b.addPattern(pattern.Pattern{ID: id, Entries: patterns[id]})
	}
	b.addSeeAlso(records)
	for _, rule := range rules {
		b.add(&Node{ID: rule.ID, Ref: rule.ID, Type: Principle, Text: rule.Text, Source: rule.File, At: rule.At, Origin: Derived})
		for _, id := range rule.Evidence {
			b.derive(rule.ID, b.mostGeneral[id], DerivedFrom)
		}
	}
	for _, note := range edits.notes {
		b.add(&note)
	}
	slices.SortFunc(b.Nodes, func(a, b *Node) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	b.merge(edits.merges)
	b.connect(edits.links)
	return b.Graph
}

func (b *builder) add(node *Node) {
	if b.names[node.ID] == nil {
		node.Tags = union(node.Tags)
		b.Nodes = append(b.Nodes, node)
		b.names[node.ID] = node
	}
}

func (b *builder) derive(from, to string, kind EdgeType) {
	b.derived = append(b.derived, Link{From: from, To: to, Type: kind})
}

func typeOf(kind entry.Kind) NodeType {
	switch kind {
	case entry.Learning, entry.BestPractice, entry.Insight:
		return Lesson
	case entry.KnowledgeGap:
		return Knowledge
	}
	return Event
}

func (b *builder) addEntry(record *entry.Record) {
	tags := slices.DeleteFunc(append([]string{record.Area, record.Project}, record.Tags...), func(tag string) bool {
		return tag == ""
	})
	b.add(&Node{ID: record.ID, Ref: record.ID, Type: typeOf(record.Kind), Text: record.Text, Tags: tags,
		Source: record.Source, At: record.At, Origin: Derived, pattern: record.Pattern})
	// If a pattern shrinks to one entry, its edges lead to that entry.
	b.names[refOf(Pattern, record.ID)] = b.names[record.ID]
	b.mostGeneral[record.ID] = record.ID
}

func refOf(kind NodeType, entryID string) string { return string(kind) + ":" + entryID }

func (b *builder) addPattern(p pattern.Pattern) {
	if p.Count() > 1 {
		b.generalise(p, p.ID, Pattern, p.Latest().Text)
	}
	// An entry that is a lesson already needs no second node to say so.
	if slices.ContainsFunc(p.Entries, func(r *entry.Record) bool { return typeOf(r.Kind) == Event }) {
		if candidates := lesson.Candidates(p.Plain()[max(len(p.Entries)-lessonSample, 0):]); len(candidates) > 0 {
			b.generalise(p, "LES-"+strings.TrimPrefix(p.ID, pattern.Prefix), Lesson, candidates[0].Text)
		}
	}
}

// generalise adds a node that is derived from the most general nodes made so far from a pattern's entries.
func (b *builder) generalise(p pattern.Pattern, id string, kind NodeType, text string) {
	node := &Node{
		ID:      id,
		Ref:     refOf(kind, p.Entries[0].ID),
		Type:    kind,
		Text:    text,
		At:      p.Latest().At,
		Origin:  Derived,
		pattern: p.ID,
	}
	for _, record := range p.Entries {
		node.Tags = append(node.Tags, b.names[record.ID].Tags...)
		b.derive(id, b.mostGeneral[record.ID], DerivedFrom)
		b.names[refOf(kind, record.ID)] = node
		b.mostGeneral[record.ID] = id
	}
	b.add(node)
}

// addSeeAlso follows an imported link by the old id, to the entry in the same project that had it.
func (b *builder) addSeeAlso(records []*entry.Record) {
	type alias struct{ project, id string }
	renamed := map[alias]string{}
	for _, record := range records {
		for _, old := range record.Aliases {
			renamed[alias{record.Project, strings.ToUpper(old)}] = record.ID
		}
	}
	for _, record := range records {
		for _, link := range record.SeeAlso {
			b.derive(record.ID, cmp.Or(renamed[alias{record.Project, strings.ToUpper(link)}], link), RelatedTo)
		}
	}
}

// merge skips a merge of nodes that are one already, so two machines that merge a pair in opposite ways make no cycle.
func (b *builder) merge(merges []Merge) {
	for _, merge := range merges {
		node := b.Node(merge.Node)
		kept := b.Node(merge.Into)
		if node != nil && kept != nil && node != kept {
			b.into[node] = kept
			kept.Tags = union(kept.Tags, node.Tags)
			kept.Merged = union(kept.Merged, node.Merged, []string{node.ID})
		}
	}
	b.Nodes = slices.DeleteFunc(b.Nodes, func(node *Node) bool { return b.into[node] != nil })
}

func (b *builder) connect(edits []linkEdit) {
	origins := map[Edge]Origin{}
	set := func(link Link, origin Origin) {
		from := b.Node(link.From)
		to := b.Node(link.To)
		if from == nil || to == nil || from == to {
			return
		}
		if symmetric := link.Type == RelatedTo || link.Type == Contradicts; symmetric {
			delete(origins, Edge{From: to.ID, To: from.ID, Type: link.Type})
		}
		origins[Edge{From: from.ID, To: to.ID, Type: link.Type}] = origin
	}
	for _, link := range b.derived {
		set(link, Derived)
	}
	for _, edit := range edits {
		switch {
		case edit.removed:
			set(edit.Link, "")
		case edit.Auto:
			set(edit.Link, Auto)
		default:
			set(edit.Link, Manual)
		}
	}
	b.Edges = make([]Edge, 0, len(origins))
	for edge, origin := range origins {
		if origin != "" {
			edge.Origin = origin
			b.Edges = append(b.Edges, edge)
		}
	}
	slices.SortFunc(b.Edges, compareEdges)
}
