package ledger

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/model/event"
	"hone/internal/store/gitrepo"
)

// Edit drops (nil) or changes one line. A damaged line comes as it is, with an empty event.
type Edit func(e event.Event, line []byte) []byte

// Rewrite replaces the ledger's history with one commit that holds every line
// of every copy, after edit, and the mark of the purge. The remote-tracking
// copies are then deleted, so that the old objects become unreachable.
func (l *Ledger) Rewrite(purge Purge, edit Edit, now time.Time) error {
	tips, err := l.Tips()
	if err != nil {
		return err
	}
	var copies []gitrepo.Hash
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		copies = append(copies, tips[ref])
	}
	batch := l.Repo.NewBatch()
	files, err := l.mergeCopies(batch, "", copies, edit)
	if err != nil {
		return err
	}
	path, mark, err := purge.file(batch)
	if err != nil {
		return err
	}
	files[path] = mark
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

// Graft takes in copies of the ledger from before a purge (stale). It stores a child of the purged commit (clean) that adds,
// after edit, the events that only they have. They do not become its parents, since their history holds what was purged.
// If clean is none, the commit has no parent. It moves no ref.
func (l *Ledger) Graft(clean gitrepo.Hash, stale []gitrepo.Hash, edit Edit, now time.Time) (gitrepo.Hash, error) {
	batch := l.Repo.NewBatch()
	files, err := l.mergeCopies(batch, clean, stale, edit)
	if err != nil || len(files) == 0 {
		return clean, err
	}
	commit, err := batch.AddCommit(clean, files, gitrepo.Hone, now, "Take in a copy of the ledger from before a purge\n")
	if err != nil {
		return "", err
	}
	return commit, batch.Flush()
}

// mergeCopies returns the files in which the union of clean and the edited copies differs from clean.
// Of the lines that one segment has for an event, the first counts: a later one may be from before a redaction.
func (l *Ledger) mergeCopies(
	batch *gitrepo.Batch, clean gitrepo.Hash, copies []gitrepo.Hash, edit Edit,
) (map[string]gitrepo.File, error) {
	files := map[string]gitrepo.File{}
	segments := map[string][]byte{}
	kept := map[string]bool{}
	inClean := map[string]gitrepo.File{}
	for i, tip := range append([]gitrepo.Hash{clean}, copies...) {
		isClean := i == 0
		all, err := l.Repo.Compare("", tip)
		if err != nil {
			return nil, err
		}
		for _, file := range all {
			if isClean {
				inClean[file.Path] = file.To
			}
			if !isSegment(file.Path) {
				files[file.Path] = file.To
				continue
			}
			content, err := l.Repo.Blob(file.To.Hash)
			if err != nil {
				return nil, err
			}
			for line := range bytes.Lines(content) {
				line = bytes.TrimSuffix(line, []byte("\n"))
				e, _ := event.Parse(line)
				key := file.Path + e.ID
				if e.ID == "" {
					key = event.SourceID(string(line))
				}
				if !isClean && kept[key] {
					continue
				}
				kept[key] = true
				if !isClean {
					line = edit(e, line)
				}
				if line != nil {
					segments[file.Path] = append(append(segments[file.Path], line...), '\n')
				}
			}
		}
	}
	for path, content := range segments {
		if gitrepo.BlobHash(content) != inClean[path].Hash {
			files[path] = blob(batch, content)
		}
	}
	maps.DeleteFunc(files, func(path string, file gitrepo.File) bool { return inClean[path] == file })
	return files, nil
}

const purgesFolder = "purges"

// Purge is the mark that a purge leaves in the ledger, so that it can be done to every other copy. It holds only ids.
type Purge struct {
	// Event added the entry whose id is Entry.
	Event string `json:"event"`
	Entry string `json:"entry"`
	// Proposals quoted the entry, and went with it.
	Proposals []string `json:"proposals"`
	// Rejected names those of them that stay without their words, so that the rejection holds.
	Rejected []string `json:"rejected,omitempty"`
}

// Take adds a proposal to those that go with the entry.
func (p *Purge) Take(id string, rejected bool) {
	p.Proposals = append(p.Proposals, id)
	if rejected {
		p.Rejected = append(p.Rejected, id)
	}
}

// Purges returns the purges that a copy has had, by name.
func (l *Ledger) Purges(tip gitrepo.Hash) (map[string]Purge, error) {
	names, err := l.Repo.Names(tip, purgesFolder)
	purges := map[string]Purge{}
	for _, name := range names {
		var purge Purge
		_, content, err := l.Repo.ReadFile(tip, purgesFolder+"/"+name)
		if err != nil {
			return nil, err
		}
		if json.Unmarshal(content, &purge) == nil && purge.Event != "" && purge.Entry != "" {
			purges[strings.TrimSuffix(name, ".json")] = purge
		}
	}
	return purges, err
}

func (p Purge) file(batch *gitrepo.Batch) (path string, file gitrepo.File, err error) {
	content, err := json.Marshal(p)
	return purgesFolder + "/" + event.RandomID() + ".json", blob(batch, append(content, '\n')), err
}
