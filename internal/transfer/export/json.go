package export

import (
	"time"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/graph"
	"hone/internal/model/score"
	"hone/internal/recall/knowledge"
	"hone/internal/text/jsonedit"
)

// exported is an entry with a key by which an import recognises it, so that it is not added twice.
type exported struct {
	capture.Row
	Ref string `json:"hone_ref"`
}

func exportOf(record *entry.Record) exported {
	row := capture.RowOf(record)
	row.Imported = nil // It would repeat the entry, and name a path on this machine.
	return exported{row, capture.KeyOf(record)}
}

type graphJSON struct {
	Nodes []*graph.Node `json:"nodes"`
	Edges []graph.Edge  `json:"edges"`
}

// addedGraph is the part of the graph that people added. The rest follows from the entries.
func addedGraph(view *review.View) (graphJSON, error) {
	added := graphJSON{[]*graph.Node{}, []graph.Edge{}}
	a, err := knowledge.Open(view)
	if err != nil {
		return added, err
	}
	whole, err := a.Query("all", 0)
	if err != nil {
		return added, err
	}
	isAdded := map[string]bool{}
	for _, node := range whole.Nodes {
		if node.Origin == graph.Manual {
			isAdded[node.ID] = true
			added.Nodes = append(added.Nodes, node)
		}
	}
	for _, edge := range whole.Edges {
		if isAdded[edge.From] && isAdded[edge.To] {
			added.Edges = append(added.Edges, edge)
		}
	}
	return added, nil
}

func scoresOf(view *review.View) ([]score.Score, error) {
	events, err := view.W.Index.Events(event.Scores)
	return append([]score.Score{}, fold.Scores(events)...), err
}

func renderJSON(view *review.View, records []*entry.Record) (_ []byte, err error) {
	all := struct {
		Format      int                     `json:"hone_export"`
		At          time.Time               `json:"at"`
		Entries     []exported              `json:"entries"`
		Changes     []review.ChangeView     `json:"changes"`
		Proposals   []review.ProposalView   `json:"proposals"`
		Preferences []preference.Preference `json:"preferences"`
		Scores      []score.Score           `json:"scores"`
		Graph       graphJSON               `json:"graph"`
	}{Format: 1, At: view.W.Now, Entries: []exported{}, Changes: []review.ChangeView{}, Proposals: []review.ProposalView{}}
	for _, record := range records {
		all.Entries = append(all.Entries, exportOf(record))
	}
	for _, s := range view.Changes {
		all.Changes = append(all.Changes, review.ViewChange(s))
	}
	for _, record := range view.Waiting() {
		shown := view.ViewProposal(record)
		shown.Diff = view.W.Secrets.Redact(shown.Diff) // Its context is the user's own text.
		all.Proposals = append(all.Proposals, shown)
	}
	all.Preferences = append([]preference.Preference{}, preference.List(view, "")...)
	if all.Scores, err = scoresOf(view); err != nil {
		return nil, err
	}
	if all.Graph, err = addedGraph(view); err != nil {
		return nil, err
	}
	return indented(all)
}

func indented(value any) ([]byte, error) {
	text, err := jsonedit.Encode(value, "  ")
	return append(text, '\n'), err
}
