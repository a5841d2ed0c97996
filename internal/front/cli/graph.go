package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/review"
	"hone/internal/model/graph"
	"hone/internal/problem"
	"hone/internal/recall/knowledge"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

func graphFormats() []string { return []string{"text", "json", "mermaid", "dot"} }

func graphCommand() command {
	query := command{
		name: "query", args: "[SELECTOR]", summary: "show all of the graph, or an ID, type:T or tag:T with its neighbours", run: runGraphQuery,
		example: "graph type:lesson --format mermaid",
		flags: []cli.Flag{
			choiceFlag("format", graphFormats()),
			&cli.IntFlag{Name: "depth", Value: 1, Usage: "include nodes up to `N` edges away"},
		},
	}
	whole := query
	whole.name = "graph"
	whole.summary = "show and edit how events, patterns, lessons and principles connect"
	whole.subcommands = append([]command{
		query,
		{name: "related", aliases: []string{"rank"}, args: "TEXT", summary: "rank the nodes that bear on a text or on a node's id", run: runGraphRelated,
			example: `graph related "pnpm workspaces"`, flags: []cli.Flag{&cli.IntFlag{Name: "limit", Value: 5, Usage: "give at most `N` nodes"}}},
		{name: "duplicates", aliases: []string{"dedup"}, summary: "list the nodes that say nearly the same", run: runGraphDuplicates,
			example: "graph duplicates --threshold 0.9", flags: []cli.Flag{&cli.Float64Flag{Name: "threshold", Value: 0.8, Usage: "the least similarity, up to 1"}}},
	}, graphEdits()...)
	return whole
}

func graphEdits() []command {
	edits := []command{
		{name: "add", aliases: []string{"node"}, args: "TYPE TEXT [SOURCE]", summary: "add a node: " + join(graph.NodeTypes),
			example: `graph add knowledge "The registry mirror lags by an hour" --tag npm`,
			flags:   []cli.Flag{texts("tag", "a tag"), toggle("no-link", "do not link it to the nodes that share its words")},
			run: editGraph("Added", func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) {
				return a.Add(graph.Note{Type: graph.NodeType(c.arg(0)), Text: c.arg(1), Source: c.arg(2), Tags: c.list("tag")}, !c.Bool("no-link"))
			})},
		{name: "remove", args: "ID", summary: "remove a node that was added by hand", example: "graph remove NOD-7K3Q",
			run: editGraph("Removed", func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) { return a.Remove(c.arg(0)) })},
		{name: "link", aliases: []string{"edge"}, args: "FROM TO [TYPE]", summary: "add an edge: " + join(graph.EdgeTypes),
			example: "graph link ERR-20261225-7K3Q9F NOD-7K3Q caused_by", run: editEdge("Linked", (*knowledge.Editor).Link)},
		{name: "unlink", args: "FROM TO [TYPE]", summary: "remove the edges between two nodes",
			example: "graph unlink ERR-20261225-7K3Q9F NOD-7K3Q", run: editEdge("Unlinked", (*knowledge.Editor).Unlink)},
		{name: "auto-link", args: "ID [TEXT]", summary: "link a node to those that share its words", example: "graph auto-link LRN-20261225-7K3Q9F",
			run: editGraph("Linked", func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) { return a.AutoLink(c.arg(0), c.arg(1)) })},
		{name: "merge", args: "ID OTHER", summary: "make two nodes one, with the edges of both", example: "graph merge NOD-7K3Q NOD-X2M8",
			flags: []cli.Flag{toggle("keep-first", "keep the first node, not the better-connected one")},
			run: editGraph("Merged into", func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) {
				return a.Merge(c.arg(0), c.arg(1), c.Bool("keep-first"))
			})},
		{name: "unmerge", args: "ID", summary: "bring back a node that was merged into another", example: "graph unmerge NOD-X2M8",
			run: editGraph("Restored", func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) { return a.Unmerge(c.arg(0)) })},
	}
	for i := range edits {
		edits[i].flags = append(edits[i].flags, dryRun())
	}
	return edits
}

func withGraph(work func(*knowledge.Graph) error) func(*review.View) error {
	return func(view *review.View) error {
		a, err := knowledge.Open(view)
		if err != nil {
			return err
		}
		return work(a)
	}
}

func editGraph(done string, edit func(*call, *knowledge.Editor) (knowledge.Outcome, error)) func(*call) error {
	return func(c *call) error {
		return c.decide(func(tx *review.Tx) error {
			editor, err := knowledge.Edit(tx)
			if err != nil {
				return err
			}
			outcome, err := edit(c, editor)
			if err != nil {
				return err
			}
			return c.result(outcome, func() {
				c.sayIn(bold, "%s %s (%s)  %s", done, outcome.ID, strutil.Plural(len(outcome.Edges), "edge"), shortLine(outcome.Text))
				for _, edge := range outcome.Edges {
					c.say("  %s", sanitize.Line(fmt.Sprintf("%s %s %s", edge.From, edge.Type, edge.To)))
				}
				if c.Bool("dry-run") {
					c.say("Dry run: nothing was written.")
				}
			})
		})
	}
}

func editEdge(done string, edit func(a *knowledge.Editor, from, to string, kind graph.EdgeType) (knowledge.Outcome, error)) func(*call) error {
	return editGraph(done, func(c *call, a *knowledge.Editor) (knowledge.Outcome, error) {
		kind, err := problem.Choose("edge type", c.arg(2), graph.EdgeTypes)
		if err != nil {
			return knowledge.Outcome{}, err
		}
		return edit(a, c.arg(0), c.arg(1), kind)
	})
}

func runGraphQuery(c *call) error {
	format := choice(c, "format", graphFormats())
	c.asJSON = c.asJSON || format == "json"
	return c.look(withGraph(func(a *knowledge.Graph) error {
		g, err := a.Query(c.arg(0), c.Int("depth"))
		if err != nil {
			return err
		}
		return c.result(g, func() {
			switch format {
			case "mermaid":
				c.say("%s", strings.TrimSpace(g.Mermaid()))
			case "dot":
				c.say("%s", strings.TrimSpace(g.DOT()))
			default:
				c.printGraph(g)
			}
		})
	}))
}

func (c *call) printGraph(g *graph.Graph) {
	from := map[string][]graph.Edge{}
	for _, edge := range g.Edges {
		from[edge.From] = append(from[edge.From], edge)
	}
	for _, node := range g.Nodes {
		c.say("%-9s  %s  %s", shortLine(string(node.Type)), shortLine(node.ID), shortLine(node.Text))
		for _, edge := range from[node.ID] {
			c.say("           %s %s", shortLine(string(edge.Type)), shortLine(edge.To))
		}
		if len(node.Merged) > 0 {
			c.say("           merged from %s", sanitize.Line(join(node.Merged)))
		}
	}
	c.sayIn(bold, "%s, %s", strutil.Plural(len(g.Nodes), "node"), strutil.Plural(len(g.Edges), "edge"))
}

func runGraphRelated(c *call) error {
	return c.look(withGraph(func(a *knowledge.Graph) error {
		ranked, err := a.Related(c.arg(0), c.Int("limit"))
		if err != nil {
			return err
		}
		return c.result(ranked, func() {
			rows := [][]string{{"SCORE", "ID", "TYPE", "TEXT"}}
			for _, one := range ranked {
				rows = append(rows, []string{fmt.Sprintf("%.4f", one.Score), one.ID, string(one.Type), shortLine(one.Text)})
			}
			if len(ranked) == 0 {
				c.say("No node is related.")
				return
			}
			c.table(rows)
		})
	}))
}

func runGraphDuplicates(c *call) error {
	return c.look(withGraph(func(a *knowledge.Graph) error {
		pairs, err := a.Duplicates(c.Float64("threshold"))
		if err != nil {
			return err
		}
		return c.result(pairs, func() {
			next := ""
			for _, pair := range pairs {
				c.say("%.2f  %s  %s", pair.Similarity, pair.First.ID, shortLine(pair.First.Text))
				c.say("      %s  %s", pair.Second.ID, shortLine(pair.Second.Text))
				next = "Next: hone graph merge ID OTHER"
			}
			c.say("%s", cmp.Or(next, "No nodes are that alike."))
		})
	}))
}
