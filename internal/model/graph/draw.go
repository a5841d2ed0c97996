package graph

import (
	"fmt"
	"strings"
	"unicode"

	"hone/internal/text/sanitize"
)

const labelRunes = 60

// Mermaid draws the graph as a flowchart. Nodes get made-up names, so captured text is only ever inside a label.
func (g *Graph) Mermaid() string {
	brackets := map[NodeType][2]string{
		Pattern:   {"{{", "}}"},
		Lesson:    {"([", "])"},
		Principle: {"[[", "]]"},
		Knowledge: {"[(", ")]"},
	}
	var out strings.Builder
	out.WriteString("flowchart BT\n")
	escape := func(text string) string { return escaped(text, "#%d;") }
	names := g.drawnNames()
	for _, node := range g.Nodes {
		shape, special := brackets[node.Type]
		if !special {
			shape = [2]string{"[", "]"}
		}
		fmt.Fprintf(&out, "  %s%s\"%s<br/>%s\"%s\n", names[node.ID], shape[0], escape(node.heading()), escape(node.Text), shape[1])
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, "  %s -->|\"%s\"| %s\n", names[edge.From], escape(string(edge.Type)), names[edge.To])
	}
	return out.String()
}

// DOT draws the graph for Graphviz.
func (g *Graph) DOT() string {
	shapes := map[NodeType]string{Pattern: "hexagon", Lesson: "ellipse", Principle: "note", Knowledge: "cylinder"}
	var out strings.Builder
	out.WriteString("digraph hone {\n  rankdir=BT;\n  node [shape=box];\n")
	escape := func(text string) string {
		// Graphviz reads a backslash as an escape even when it comes from an entity.
		return strings.ReplaceAll(escaped(text, "&#%d;"), "&#92;", `\\`)
	}
	names := g.drawnNames()
	for _, node := range g.Nodes {
		shape := ""
		if shapes[node.Type] != "" {
			shape = ", shape=" + shapes[node.Type]
		}
		fmt.Fprintf(&out, "  %s [label=\"%s\\n%s\"%s];\n", names[node.ID], escape(node.heading()), escape(node.Text), shape)
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, "  %s -> %s [label=\"%s\"];\n", names[edge.From], names[edge.To], escape(string(edge.Type)))
	}
	return out.String() + "}\n"
}

func (n *Node) heading() string { return string(n.Type) + " " + n.ID }

func (g *Graph) drawnNames() map[string]string {
	names := make(map[string]string, len(g.Nodes))
	for at, node := range g.Nodes {
		names[node.ID] = fmt.Sprintf("n%d", at+1)
	}
	return names
}

// escaped cuts text to one short line, and writes as a numeric entity all ASCII that is not known to be harmless.
func escaped(text, entity string) string {
	var out strings.Builder
	for i, r := range []rune(sanitize.Terminal(sanitize.Line(opening(text)))) {
		switch {
		case i == labelRunes:
			return out.String() + "…"
		case r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-_/'?!", r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, entity, r)
		}
	}
	return out.String()
}
