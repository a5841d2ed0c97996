package web

import (
	"slices"
	"strings"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/recall/search"
)

type entriesPage struct {
	Entries         []*entry.Record
	Kinds, Statuses []filter
	Pager           pager
	Any             bool
}

func listEntries(r request) (page, error) {
	kind := entry.Kind(r.FormValue("kind"))
	status := entry.Status(r.FormValue("status"))
	tallies, err := r.view.W.Index.Tallies()
	if err != nil {
		return page{}, err
	}
	kinds := map[entry.Kind]int{}
	statuses := map[entry.Status]int{}
	total := 0
	for _, t := range tallies {
		ofKind := kind == "" || t.Kind == kind
		ofStatus := status == "" || t.Status == status
		if ofStatus {
			kinds[t.Kind] += t.Count
		}
		if ofKind {
			statuses[t.Status] += t.Count
		}
		if ofKind && ofStatus {
			total += t.Count
		}
	}
	body := entriesPage{
		Kinds: filters(r, "kind", entry.Kinds, kinds, asWords), Statuses: filters(r, "status", entry.Statuses, statuses, asWords),
		Pager: r.paginate(total), Any: len(tallies) > 0,
	}
	body.Kinds[0].Label = "any kind"
	body.Statuses[0].Label = "any status"
	body.Entries, err = r.view.W.Index.Newest(kind, status, body.Pager.Offset, rowsPerPage)
	return page{"entries", "Entries", "entries", body}, err
}

type entryPage struct {
	*entry.Record
	Content, Facts []capture.Field
	Group          review.PatternView
	// Alike holds the newest other entries of its pattern.
	Alike  []*entry.Record
	Citing change.Records
}

func showEntry(r request) (page, error) {
	view := r.view
	record, err := view.W.Entry(r.PathValue("id"))
	if err != nil {
		return page{}, notFoundError{err}
	}
	p, _, err := view.W.Pattern(record.Event)
	if err != nil {
		return page{}, notFoundError{err}
	}
	row := capture.RowOf(record)
	body := entryPage{Record: record, Group: view.ViewPattern(p), Content: row.Content(), Facts: row.Facts()}
	for _, other := range slices.Backward(p.Entries) {
		if other.Event != record.Event && len(body.Alike) < rowsPerPage {
			body.Alike = append(body.Alike, other)
		}
	}
	body.Citing = view.Records.Where(func(c *change.Record) bool {
		return c.Withdrawn == nil && c.Kind != change.Revert && slices.Contains(c.Evidence, record.ID)
	})
	return page{"entry", record.ID, "entries", body}, nil
}

type searchPage struct {
	Query   string
	Hits    []hit
	Matches int
	Skipped []problem.Skip
}

// hit is a result, and the part of the site that shows it; a file has none.
type hit struct {
	search.Result
	Under string
	// At is the date of an entry, as its own page gives it.
	At time.Time
}

func searchResults(r request) (page, error) {
	const shown = 50
	body := searchPage{Query: strings.TrimSpace(r.FormValue("q"))}
	if body.Query == "" {
		return listEntries(r)
	}
	answer, err := search.Search(r.view, search.Query{Text: body.Query, ForReader: true, Limit: shown})
	body.Matches = answer.Matches
	body.Skipped = answer.Skipped
	for _, result := range answer.Results {
		found := hit{Result: result}
		if _, isChange := r.view.ChangeState(result.ID); isChange {
			found.Under = "changes"
		} else if slices.Contains(entry.Kinds, entry.Kind(result.Kind)) {
			found.Under = "entries"
			if record, err := r.view.W.Entry(result.ID); err == nil {
				found.At = record.At
			}
		}
		body.Hits = append(body.Hits, found)
	}
	return page{"search", "Search", "entries", body}, err
}
