// Package ledger keeps events as append-only JSONL on a branch that is never checked out.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
)

const (
	manifestFile = "ledger.json"
	// Every append stores its segment anew, so segments are kept short.
	segmentBytes      = 32 << 10
	segmentsPerFolder = 100
)

// Manifest says what a ledger is.
type Manifest struct {
	Format int `json:"format"`
	// Workspace is the workspace's folder in the repository; "." is its top.
	Workspace string `json:"workspace"`
}

// Ledger is one workspace's ledger branch, read together with each remote's copy.
type Ledger struct {
	Repo   *gitrepo.Repo
	Branch string
}

// Tips maps the full name of each copy of the branch to its commit.
type Tips map[string]gitrepo.Hash

// Ref is the local branch's full name.
func (l *Ledger) Ref() string { return gitrepo.Heads + l.Branch }

// FileName names the files that a clone keeps for this ledger.
func (l *Ledger) FileName() string {
	return strings.ReplaceAll(strings.TrimPrefix(l.Branch, "hone/"), "/", "-")
}

// Tips returns the local and remote-tracking tips. It is empty if there is no ledger.
func (l *Ledger) Tips() (Tips, error) {
	tips, err := l.Repo.TrackingRefs(l.Branch)
	if err != nil {
		return nil, err
	}
	local, err := l.Repo.Ref(l.Ref())
	if local != "" {
		tips[l.Ref()] = local
	}
	return tips, err
}

// Base is the commit to append to. After a plain clone that is a remote's.
func (l *Ledger) Base(tips Tips) gitrepo.Hash {
	for _, ref := range append([]string{l.Ref(), "refs/remotes/origin/" + l.Branch}, slices.Sorted(maps.Keys(tips))...) {
		if tips[ref] != "" {
			return tips[ref]
		}
	}
	return ""
}

// Missing is the error for a workspace whose ledger this clone does not have.
func (l *Ledger) Missing() error {
	return problem.Failed("this clone does not have the ledger branch %s", l.Branch).
		Next("fetch it: git fetch origin %[1]s:%[1]s (if it was never pushed, `hone init --new-ledger` starts an empty one)",
			l.Branch)
}

// Manifest reads what the ledger says of itself, and false if there is no such ledger.
func (l *Ledger) Manifest() (manifest Manifest, exists bool, err error) {
	tips, err := l.Tips()
	if err != nil || len(tips) == 0 {
		return manifest, false, err
	}
	_, content, err := l.Repo.ReadFile(l.Base(tips), manifestFile)
	if err == nil {
		_ = json.Unmarshal(content, &manifest) // A branch with no manifest belongs to no workspace.
	}
	return manifest, true, err
}

// Create starts the branch.
func (l *Ledger) Create(workspace string, now time.Time) error {
	manifest, err := json.Marshal(Manifest{config.Format, workspace})
	if err != nil {
		return err
	}
	batch := l.Repo.NewBatch()
	files := map[string]gitrepo.File{manifestFile: blob(batch, append(manifest, '\n'))}
	_, err = l.commit(batch, gitrepo.Move{Ref: l.Ref()}, "", files, now, "Start the ledger")
	return err
}

func blob(batch *gitrepo.Batch, content []byte) gitrepo.File {
	return gitrepo.File{Hash: batch.AddBlob(content), Mode: gitrepo.Regular}
}

func (l *Ledger) commit(batch *gitrepo.Batch, move gitrepo.Move, parent gitrepo.Hash,
	files map[string]gitrepo.File, now time.Time, subject string,
) (commit gitrepo.Hash, err error) {
	if l.Repo.CheckedOut(l.Ref()) {
		return "", problem.Refused("the ledger branch %s is checked out", l.Branch).
			Next("switch that work tree to another branch")
	}
	if move.To, err = batch.AddCommit(parent, files, gitrepo.Hone, now, subject+"\n"); err != nil {
		return "", err
	}
	if err := batch.Flush(); err != nil {
		return "", err
	}
	return move.To, l.Repo.MoveRef(move)
}

// Append commits events to the segments of one clone.
func (l *Ledger) Append(clone string, events []event.Event, now time.Time, subject string) (commit gitrepo.Hash, err error) {
	// Only a fetch or a push into this repository can move the branch meanwhile.
	for range 5 {
		if commit, err = l.tryAppend(clone, events, now, subject); !errors.Is(err, gitrepo.ErrRefMoved) {
			break
		}
	}
	return commit, err
}

func (l *Ledger) tryAppend(clone string, events []event.Event, now time.Time, subject string) (gitrepo.Hash, error) {
	tips, err := l.Tips()
	if err != nil {
		return "", err
	}
	parent := l.Base(tips)
	if parent == "" {
		return "", l.Missing()
	}
	number, content, err := l.lastSegment(parent, clone)
	if err != nil {
		return "", err
	}
	// An event that is appended to an unfinished line would be unreadable, so it starts a new segment.
	unfinishedLine := len(content) > 0 && !bytes.HasSuffix(content, []byte("\n"))
	batch := l.Repo.NewBatch()
	segments := map[int][]byte{}
	for _, e := range events {
		if len(content) >= segmentBytes || unfinishedLine {
			number++
			content = nil
			unfinishedLine = false
		}
		content = append(content, e.Line()...)
		segments[number] = content
	}
	files := map[string]gitrepo.File{}
	for number, content := range segments {
		files[segmentPath(clone, number)] = blob(batch, content)
	}
	return l.commit(batch, gitrepo.Move{Ref: l.Ref(), From: tips[l.Ref()]}, parent, files, now, subject)
}

func segmentPath(clone string, number int) string {
	return fmt.Sprintf("%s-%05d/%02d.jsonl", clone, number/segmentsPerFolder, number%segmentsPerFolder)
}

func (l *Ledger) lastSegment(commit gitrepo.Hash, clone string) (number int, content []byte, err error) {
	folders, err := l.Repo.Names(commit, "")
	if err != nil {
		return 0, nil, err
	}
	for _, folder := range slices.Backward(folders) {
		if !strings.HasPrefix(folder, clone+"-") {
			continue
		}
		names, err := l.Repo.Names(commit, folder)
		if err != nil {
			return 0, nil, err
		}
		for _, name := range slices.Backward(names) {
			var high, low int
			if _, err := fmt.Sscanf(path.Join(folder, name), clone+"-%d/%d.jsonl", &high, &low); err == nil {
				_, content, err := l.Repo.ReadFile(commit, path.Join(folder, name))
				return high*segmentsPerFolder + low, content, err
			}
		}
	}
	return 0, nil, nil
}
