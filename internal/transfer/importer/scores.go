package importer

import (
	"fmt"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/graph"
	"hone/internal/model/score"
)

func (m *move) addScoresAndGraph() error {
	past, err := m.w.Index.Events(event.Graph, event.Scores)
	if err != nil {
		return err
	}
	// An export of this very workspace has them under other ids, so they are also known by what they say.
	known := map[string]bool{}
	for _, e := range past {
		known[e.ID], known[e.Subject] = true, true
		if link, err := event.Payload[graph.Link](e); e.Type == event.Linked && err == nil {
			known[linkID(link)] = true
		}
	}
	for _, rated := range fold.Scores(past) {
		known[scoreMark(rated)] = true
	}
	var events []event.Event
	add := func(r *reading, tally *Tally, id, mark string, kind event.Type, subject string, payload any) {
		if known[id] || known[mark] {
			tally.Known++
		} else if err := m.w.Clean(payload); err != nil {
			m.report.Reject(r.name, err)
		} else {
			e := event.New(kind, subject, entry.FromImport, payload)
			e.ID = id
			known[id] = true
			events = append(events, e)
			tally.Added++
		}
	}
	for _, r := range m.readings {
		for _, rated := range r.Scores {
			add(r, &m.report.Scores, rated.Key, scoreMark(rated.Score), event.Scored, "", &rated.Score)
		}
		for _, note := range r.Nodes {
			add(r, &m.report.Nodes, event.SourceID("node", note.ID()), note.ID(), event.NodeAdded, note.ID(), &note)
		}
		for _, link := range r.Edges {
			add(r, &m.report.Edges, linkID(link), linkID(link), event.Linked, "", &link)
		}
	}
	_, err = m.w.Append("Import scores and the graph", events...)
	return err
}

func linkID(link graph.Link) string {
	return event.SourceID("edge", link.From, link.To, string(link.Type))
}

func scoreMark(rated score.Score) string {
	return fmt.Sprint(rated.At.Unix(), rated.Ratings, rated.Note)
}
