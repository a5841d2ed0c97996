package journal

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/config"
	"hone/internal/index"
	"hone/internal/inert"
	"hone/internal/problem"
	"hone/internal/review"
	"hone/internal/session"
	"hone/internal/workspace"
)

// Write summarises the latest session with an id, as far as no summary covers it yet, after what the
// agent says of it. With no id it takes the session that was last active. Call it inside review.Work.
func Write(d *review.Desk, id string, given Sections) (*Summary, error) {
	w := d.W
	if err := cmp.Or(w.Clean(&id), w.Clean(&given)); err != nil {
		return nil, err
	}
	for _, part := range given.each() {
		for i, item := range *part.items {
			(*part.items)[i] = strings.TrimPrefix(inert.Rule(item), "- ")
		}
		*part.items = slices.DeleteFunc(*part.items, func(item string) bool { return item == "" })
	}
	s, err := openShelf(w)
	if err != nil {
		return nil, err
	}
	sitting, err := latestSitting(w, inert.Line(id))
	if err != nil {
		return nil, err
	}
	summary := &Summary{Session: sessionName(inert.Line(id)), From: w.Now, Until: w.Now}
	// What the agent says now belongs to today, not to a session that ended long ago.
	if len(sitting.Happenings) > 0 && (given.empty() || sitting.Over.After(w.Now)) {
		summary.Session = sessionName(sitting.Happenings[0].Session)
		if fresh := s.uncovered(sitting); len(fresh) > 0 {
			summary = draft(d, sitting, fresh)
		}
	}
	for i, part := range summary.each() {
		*part.items = slices.Concat(*given.each()[i].items, *part.items)
	}
	if summary.empty() {
		return nil, problem.Refused("there is nothing to summarise: the ledger has nothing new of this session").
			Next(`say what was done: hone session write --task "..."`)
	}
	return summary, s.add(summary)
}

func latestSitting(w *workspace.Workspace, id string) (Sitting, error) {
	stream := session.Stream(id, w.Now)
	if id == "" {
		recent, err := w.Index.StreamsSince(0, w.Now.Add(-session.Silence))
		if err != nil {
			return Sitting{}, err
		}
		if len(recent) > 0 {
			stream = recent[len(recent)-1]
		}
	}
	sittings, err := Sittings(w, stream, time.Unix(0, 0))
	if len(sittings) == 0 {
		return Sitting{}, err
	}
	return sittings[len(sittings)-1], err
}

func (s *shelf) uncovered(sitting Sitting) []index.Happening {
	until := s.covered(sitting)
	return slices.DeleteFunc(slices.Clone(sitting.Happenings), func(h index.Happening) bool { return !h.At.After(until) })
}

func draft(d *review.Desk, sitting Sitting, fresh []index.Happening) *Summary {
	// Times are told in the user's zone, so that a summary lands in the same daily log as their notes.
	zone := d.W.Now.Location()
	summary := &Summary{Session: sessionName(fresh[0].Session), From: fresh[0].At.In(zone), Until: sitting.End().In(zone), Sections: gather(fresh)}
	summary.Skills = skillsOf(d, sitting, summary.From)
	return summary
}

// Summarised is what catching up wrote.
type Summarised struct {
	Written []string `json:"written"`
	// Idle counts the ended sessions in which too little happened to summarise.
	Idle int `json:"idle"`
}

// CatchUp writes the summaries that are missing for the sessions that ended within the window.
// It leaves alone a code project that keeps no summaries. Call it inside review.Work.
func CatchUp(d *review.Desk) (Summarised, error) {
	const bookmarkKey = "summarised"
	w, done := d.W, Summarised{Written: []string{}}
	if _, err := os.Stat(filepath.Join(w.Dir, SummaryFolder)); w.Config.Kind == config.Project && os.IsNotExist(err) {
		return done, nil
	}
	var bookmark Bookmark
	w.Index.Cached(bookmarkKey, &bookmark)
	from := w.Now.AddDate(0, 0, -w.Config.WindowDays)
	streams, err := bookmark.Advance(w, from)
	if err != nil {
		return done, err
	}
	var ended []Sitting
	for _, stream := range streams {
		sittings, err := Sittings(w, stream, from)
		if err != nil {
			return done, err
		}
		for _, sitting := range sittings {
			if sitting.Over.After(w.Now) {
				bookmark.Await(stream, sitting.Over)
			} else {
				ended = append(ended, sitting)
			}
		}
	}
	if err := done.summarise(d, ended); err != nil {
		return done, err
	}
	w.Index.Cache(bookmarkKey, bookmark)
	return done, nil
}

func (done *Summarised) summarise(d *review.Desk, ended []Sitting) error {
	if len(ended) == 0 {
		return nil
	}
	s, err := openShelf(d.W)
	if err != nil {
		return err
	}
	slices.SortStableFunc(ended, func(a, b Sitting) int { return a.End().Compare(b.End()) })
	for _, sitting := range ended {
		fresh := s.uncovered(sitting)
		if len(fresh) == 0 {
			continue
		}
		summary := draft(d, sitting, fresh)
		if summary.empty() || !worthSummarising(fresh, d.W.Config.SkillSteps) {
			done.Idle++
			continue
		}
		if err := s.add(summary); err != nil {
			return err
		}
		done.Written = append(done.Written, summary.Path)
	}
	return nil
}
