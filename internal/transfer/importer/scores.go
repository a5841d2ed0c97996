package importer

import (
	"fmt"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/graph"
	"hone/internal/model/score"
)

func (run *importRun) addScoresAndGraph() error {
	past, err := run.w.Index.Events(event.Graph, event.Scores)
	if err != nil {
		return err
	}
	// An export of this workspace gives scores and edges other ids, so they are also recognised by their content.
	known := map[string]bool{}
	for _, e := range past {
		known[e.ID] = true
		known[e.Subject] = true
		if link, err := event.Payload[graph.Link](e); e.Type == event.Linked && err == nil {
			known[linkID(link)] = true
		}
	}
	for _, rated := range fold.Scores(past) {
		known[scoreKey(rated)] = true
	}
	var events []event.Event
	add := func(r *parsedFile, tally *Tally, id, contentKey string, kind event.Type, subject string, payload any) {
		if known[id] || known[contentKey] {
			tally.Known++
		} else if err := run.w.Clean(payload); err != nil {
			run.report.Reject(r.name, err)
		} else {
			e := event.New(kind, subject, entry.FromImport, payload)
			e.ID = id
			known[id] = true
			events = append(events, e)
			tally.Added++
		}
	}
	for _, r := range run.parsed {
		for _, rated := range r.Scores {
			add(r, &run.report.Scores, rated.Key, scoreKey(rated.Score), event.Scored, "", &rated.Score)
		}
		for _, note := range r.Nodes {
			add(r, &run.report.Nodes, event.SourceID("node", note.ID()), note.ID(), event.NodeAdded, note.ID(), &note)
		}
		for _, link := range r.Edges {
			add(r, &run.report.Edges, linkID(link), linkID(link), event.Linked, "", &link)
		}
	}
	_, err = run.w.Append("Import scores and the graph", events...)
	return err
}

func linkID(link graph.Link) string {
	return event.SourceID("edge", link.From, link.To, string(link.Type))
}

func scoreKey(rated score.Score) string {
	return fmt.Sprint(rated.At.Unix(), rated.Ratings, rated.Note)
}
