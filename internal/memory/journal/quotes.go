package journal

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/fsutil"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
)

// forgottenItem stands in for an item, so that the lines after it keep the numbers by which dreams cite them.
const forgottenItem = "(forgotten)"

// Quotes finds what hone wrote of some entries in summaries and digests. It touches nobody else's text.
type Quotes struct {
	w   *workspace.Workspace
	ids []string
	// requests are the openings of the turn that the entry came from, by which a summary names a task.
	requests []string
	// items are those struck so far. A digest may have cut the id off its copy of one.
	items  []string
	redact bool
}

// QuotesOf prepares to strike an entry. With redact, today's secret patterns are applied to the other items.
func QuotesOf(w *workspace.Workspace, record *entry.Record, redact bool) (*Quotes, error) {
	q := &Quotes{w: w, redact: redact}
	return q, q.add(record)
}

// SecretsIn prepares to apply today's secret patterns, and to strike no entry.
func SecretsIn(w *workspace.Workspace) *Quotes { return &Quotes{w: w, redact: true} }

// QuotesOfPurged prepares to strike the entries of some purges, which may have been made on another clone.
func QuotesOfPurged(w *workspace.Workspace, purges map[string]ledger.Purge, redact bool) (*Quotes, error) {
	q := &Quotes{w: w, redact: redact}
	for _, purge := range purges {
		q.ids = append(q.ids, purge.Entry)
		// Only a clone that has not had the purge yet still knows the entry.
		if target, unknown := capture.FindTarget(w, purge.Entry); unknown == nil {
			if err := q.add(target.Record); err != nil {
				return nil, err
			}
		}
	}
	return q, nil
}

func (q *Quotes) add(record *entry.Record) error {
	q.ids = append(q.ids, record.ID)
	activities, err := q.w.Index.Activities(session.Stream(record.Session, record.At), record.At.Add(-time.Second))
	for _, activity := range activities {
		if activity.Type == event.Turn && activity.Purpose != "" && activity.At.Equal(record.At) && record.Origin == entry.FromUser {
			q.requests = append(q.requests, requestLine(activity.Purpose)+" (")
		}
	}
	return err
}

func requestLine(request string) string {
	return strutil.ClipRunes(sanitize.Quote(request), itemLength/2)
}

// Strike returns a file of the journal without the quotes, and whether it had any. Give it a summary before its daily log.
func (q *Quotes) Strike(name string, content []byte) (edited []byte, changed bool) {
	saved := savedAs(content)
	text := saved.decode(content)
	isSummary := path.Dir(name) == SummaryFolder && strings.Contains(text, coverageMark)
	if !isSummary && !strings.Contains(text, digestBegin) {
		return content, false
	}
	lines := strings.Split(text, "\n")
	others := strings.Split(WithoutDigests(text), "\n")
	for i, line := range lines {
		item, isItem := strings.CutPrefix(strings.TrimSuffix(line, "\r"), "- ")
		if !isItem || (!isSummary && others[i] != "") {
			continue
		}
		if !isSummary {
			_, item, _ = strings.Cut(item, ": ")
		}
		if kept := q.without(item); kept != item {
			lines[i] = strings.Replace(line, item, kept, 1)
			changed = true
		}
	}
	return saved.encode(strings.Join(lines, "\n")), changed
}

func (q *Quotes) without(item string) string {
	starts := func(prefix string) bool { return strings.HasPrefix(item, prefix) }
	cites := func(id string) bool { return strings.Contains(item, id) }
	if slices.ContainsFunc(q.ids, cites) || slices.ContainsFunc(q.requests, starts) || slices.ContainsFunc(q.items, starts) {
		q.items = append(q.items, strutil.ClipRunes(item, digestItemLength))
		return forgottenItem
	}
	if q.redact {
		return q.w.Secrets.Redact(item)
	}
	return item
}

// StrikeOnDisk edits the files as they are on disk, and names those that changed.
func (q *Quotes) StrikeOnDisk() (edited []string, err error) {
	for _, name := range q.files() {
		err = errors.Join(err, q.w.Lock(func() error {
			changed, err := q.strikeFile(name)
			if changed {
				edited = append(edited, name)
			}
			return err
		}))
	}
	return edited, err
}

// OnDisk names the files that StrikeOnDisk would edit.
func (q *Quotes) OnDisk() []string {
	return slices.DeleteFunc(q.files(), func(name string) bool {
		content, _ := q.w.Editor.OnDisk(name) // hone writes to no file that it cannot read.
		_, changed := q.Strike(name, content)
		return !changed
	})
}

// files lists the summaries, and then the daily logs.
func (q *Quotes) files() []string {
	files := os.DirFS(q.w.Dir)
	summaries, _ := fs.Glob(files, SummaryFolder+"/*.md") // The patterns are valid.
	logs, _ := fs.Glob(files, Folder+"/*.md")
	return append(summaries, logs...)
}

func (q *Quotes) strikeFile(name string) (changed bool, err error) {
	full, outside := locate(q.w, name)
	info, missing := os.Stat(full)
	content, unreadable := q.w.Editor.OnDisk(name)
	if errors.Join(outside, missing, unreadable) != nil {
		return false, nil //nolint:nilerr // hone writes to no such file.
	}
	edited, changed := q.Strike(name, content)
	if !changed {
		return false, nil
	}
	draft := filepath.Join(filepath.Dir(full), ".forget.hone-draft")
	if err := errors.Join(fsutil.Remove(draft), fsutil.Create(draft, edited, info.Mode().Perm())); err != nil {
		return false, err
	}
	// An agent takes no lock, and may have appended while the draft was synced.
	if now, err := os.Stat(full); err != nil || now.Size() != int64(len(content)) {
		if err := errors.Join(err, fsutil.Remove(draft)); err != nil {
			return false, err
		}
		return q.strikeFile(name)
	}
	return true, fsutil.Rename(draft, full)
}
