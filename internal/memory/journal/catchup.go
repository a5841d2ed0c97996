package journal

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// Summarised is what catching up wrote.
type Summarised struct {
	Written []string `json:"written"`
	// Idle counts the ended sessions in which too little happened to summarise.
	Idle int `json:"idle"`
}

// CatchUp summarises the sessions that ended within the window, as far as they never were.
// It leaves alone a code project that keeps no summaries.
func CatchUp(tx *review.Tx) (Summarised, error) {
	w := tx.W
	done := Summarised{Written: []string{}}
	if _, err := os.Stat(filepath.Join(w.Dir, SummaryFolder)); w.Config.Kind == config.Project && os.IsNotExist(err) {
		return done, nil
	}
	key := index.NewKey("summarised")
	mark, _ := index.Load[bookmark](w.Index, key)
	ended, err := mark.ended(w, w.Now.AddDate(0, 0, -w.Config.WindowDays))
	if err != nil {
		return done, err
	}
	if err := done.summarise(tx, ended); err != nil {
		return done, err
	}
	index.Store(w.Index, key, mark)
	return done, nil
}

func (done *Summarised) summarise(tx *review.Tx, ended []Session) error {
	if len(ended) == 0 {
		return nil
	}
	files, err := openSummaries(tx.W)
	if err != nil {
		return err
	}
	recorded, err := readCoverage(tx.W)
	if err != nil {
		return err
	}
	var events []event.Event
	for _, sess := range ended {
		inLedger := recorded.covered(sess)
		if !inLedger.Before(sess.End()) {
			continue
		}
		// The files are ahead of the ledger after a crash between the two.
		until, err := done.summariseAfter(tx, files, sess, later(inLedger, files.covered(sess)))
		if err != nil {
			return err
		}
		if until.After(inLedger) && !until.Before(sess.Start()) {
			events = append(events, writtenEvent(sess.name(), stretch{sess.Start(), until}))
		}
	}
	_, err = tx.W.Append("Summarise sessions", events...)
	return err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// summariseAfter writes up the rest of a session if that is worth it, and returns how far it is then covered.
func (done *Summarised) summariseAfter(tx *review.Tx, files *summaryFiles, sess Session, covered time.Time) (time.Time, error) {
	fresh := sess.after(covered)
	if len(fresh) == 0 {
		return covered, nil
	}
	summary := draft(tx.View, sess, fresh)
	if summary.empty() || !worthSummarising(fresh, tx.W.Config.SkillSteps) {
		done.Idle++
		return covered, nil
	}
	if err := files.add(summary); err != nil {
		return covered, err
	}
	done.Written = append(done.Written, summary.Path)
	return summary.Until, nil
}

// bookmark is how far the cycle has read the ledger, so that with nothing new it reads nothing.
// It lives in the index; without it the cycle looks at the whole window again, to no further effect.
type bookmark struct {
	Arrivals int64
	// Unfinished holds the streams whose last session was still going on, and when each will be over.
	Unfinished map[string]time.Time
}

// ended returns the finished sessions of the streams that have news, in the order in which they ended.
func (b *bookmark) ended(w *workspace.Workspace, from time.Time) (ended []Session, err error) {
	streams, err := b.advance(w, from)
	if err != nil {
		return nil, err
	}
	if b.Unfinished == nil {
		b.Unfinished = map[string]time.Time{}
	}
	for _, stream := range streams {
		sessions, err := Sessions(w, stream, from)
		if err != nil {
			return nil, err
		}
		delete(b.Unfinished, stream)
		for _, sess := range sessions {
			if sess.Over.After(w.Now) {
				b.Unfinished[stream] = sess.Over
			} else {
				ended = append(ended, sess)
			}
		}
	}
	slices.SortStableFunc(ended, func(a, b Session) int { return a.End().Compare(b.End()) })
	return ended, nil
}

// advance returns the streams that have news or whose session has since ended, and moves past the news.
func (b *bookmark) advance(w *workspace.Workspace, from time.Time) (streams []string, err error) {
	arrivals, err := w.Index.Arrivals()
	if err == nil && arrivals != b.Arrivals {
		streams, err = w.Index.StreamsSince(b.Arrivals, from)
	}
	b.Arrivals = arrivals
	for stream, over := range b.Unfinished {
		if !over.After(w.Now) {
			streams = append(streams, stream)
		}
	}
	slices.Sort(streams)
	return slices.Compact(streams), err
}
