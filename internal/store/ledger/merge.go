package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

// Check refuses a copy of the branch that is no ledger, or one in a later format.
func (l *Ledger) Check(tip gitrepo.Hash, whose string) (manifest Manifest, err error) {
	_, content, err := l.Repo.ReadFile(tip, manifestFile)
	if err != nil {
		return manifest, err
	}
	if json.Unmarshal(content, &manifest) != nil || manifest.Format == 0 {
		return manifest, problem.Refused("the branch %s of %s is not a hone ledger", l.Branch, whose).
			Next("nothing was changed; rename that branch, or use another remote")
	}
	return manifest, config.CheckFormat(manifest.Format, "the ledger of "+whose)
}

// ShareAWriter reports whether some clone has written to both copies, which makes them copies of one ledger.
func (l *Ledger) ShareAWriter(tip gitrepo.Hash, other *Ledger, otherTip gitrepo.Hash) (bool, error) {
	ours, err := l.Repo.Names(tip, "")
	if err != nil {
		return false, err
	}
	theirs, err := other.Repo.Names(otherTip, "")
	return slices.ContainsFunc(ours, func(name string) bool {
		return name != manifestFile && name != purgesFolder && slices.Contains(theirs, name)
	}), err
}

// Between passes on the events that the second commit has and the first lacks. Either may be none.
func (l *Ledger) Between(from, to gitrepo.Hash, read Reader) error {
	changes, err := l.Repo.Compare(from, to)
	for _, file := range changes {
		if err != nil || !isSegment(file.Path) || file.To.Hash == "" {
			continue
		}
		var old, content []byte
		if old, content, err = l.bothSides(file); err == nil {
			err = read(parseSegment(file.Path, newLines(old, content), 0))
		}
	}
	return err
}

func (l *Ledger) bothSides(file gitrepo.FileChange) (from, to []byte, err error) {
	if file.From.Hash != "" {
		if from, err = l.Repo.Blob(file.From.Hash); err != nil {
			return nil, nil, err
		}
	}
	to, err = l.Repo.Blob(file.To.Hash)
	return from, to, err
}

// newLines returns the lines of content that old lacks.
func newLines(old, content []byte) (added []byte) {
	known := map[string]bool{}
	for line := range bytes.Lines(old) {
		known[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(content) {
		if !known[string(bytes.TrimSpace(line))] {
			added = append(added, line...)
		}
	}
	return added
}

func appendLines(content, more []byte) []byte {
	if len(content) > 0 && len(more) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		return slices.Concat(content, []byte("\n"), more)
	}
	return slices.Concat(content, more)
}

// Union stores a commit that holds every line of two copies and descends from both. It moves no ref.
// The copies must have had the same purges.
func (l *Ledger) Union(ours, theirs gitrepo.Hash, now time.Time) (gitrepo.Hash, error) {
	if ours == "" || ours == theirs {
		return theirs, nil
	}
	base, err := l.Repo.MergeBase(ours, theirs)
	if err != nil || base == theirs {
		return ours, err
	}
	changes, err := l.Repo.Compare(ours, theirs)
	if err != nil {
		return "", err
	}
	batch := l.Repo.NewBatch()
	files := map[string]gitrepo.File{}
	sameAsTheirs := true
	for _, file := range changes {
		merged, err := l.mergeFile(batch, file)
		if err != nil {
			return "", err
		}
		files[file.Path] = merged
		sameAsTheirs = sameAsTheirs && merged == file.To
	}
	if base == ours && sameAsTheirs {
		return theirs, nil
	}
	union, err := batch.AddMerge(ours, theirs, files, gitrepo.Hone, now, "Merge another copy of the ledger\n")
	if err != nil {
		return "", err
	}
	return union, batch.Flush()
}

func (l *Ledger) mergeFile(batch *gitrepo.Batch, file gitrepo.FileChange) (gitrepo.File, error) {
	if file.From.Hash == "" {
		return file.To, nil
	} else if file.To.Hash == "" || !isSegment(file.Path) {
		return file.From, nil
	}
	ours, theirs, err := l.bothSides(file)
	if err != nil || bytes.HasPrefix(theirs, ours) {
		return file.To, err
	}
	// Two machines write to one segment if a folder was copied with its .git. If their version has
	// every line, take it with its order. Otherwise each side would keep merging in the other's order.
	if len(newLines(theirs, ours)) == 0 {
		return file.To, nil
	}
	return blob(batch, appendLines(ours, newLines(ours, theirs))), nil
}
