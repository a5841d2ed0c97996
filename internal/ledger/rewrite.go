package ledger

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"hone/internal/event"
	"hone/internal/gitrepo"
)

// Rewrite replaces the ledger's history with one commit that holds every line
// of every copy, after edit has dropped (nil) or changed it. The remote-tracking
// copies are then deleted, so that the old objects become unreachable.
func (l *Ledger) Rewrite(edit func(e event.Event, line []byte) []byte, now time.Time) error {
	tips, err := l.Tips()
	if err != nil {
		return err
	}
	batch := l.Repo.NewBatch()
	files, segments, kept := map[string]gitrepo.File{}, map[string][]byte{}, map[string]bool{}
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		all, err := l.Repo.Compare("", tips[ref])
		if err != nil {
			return err
		}
		for _, file := range all {
			if !isSegment(file.Path) {
				files[file.Path] = file.To
				continue
			}
			content, err := l.Repo.Blob(file.To.Hash)
			if err != nil {
				return err
			}
			for line := range bytes.Lines(content) {
				line = bytes.TrimSuffix(line, []byte("\n"))
				key := event.SourceID(string(line))
				if kept[key] {
					continue
				}
				kept[key] = true
				e, _ := event.Parse(line) // A damaged line goes to edit as it is, with an empty event.
				if line = edit(e, line); line != nil {
					segments[file.Path] = append(append(segments[file.Path], line...), '\n')
				}
			}
		}
	}
	for path, content := range segments {
		files[path] = blob(batch, content)
	}
	move := gitrepo.Move{Ref: l.Ref(), From: tips[l.Ref()]}
	if _, err := l.commit(batch, move, "", files, now, "Rewrite the ledger to purge an entry"); err != nil {
		return err
	}
	delete(tips, l.Ref())
	for ref, tip := range tips {
		if err := l.Repo.DeleteRef(ref, tip); err != nil {
			return err
		}
	}
	return l.Repo.DropReflog(l.Ref())
}
