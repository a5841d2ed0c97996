package review

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"hone/internal/loop/capture"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/history"
	"hone/internal/text/strutil"
)

// Trace is where one line of a guidance file came from.
type Trace struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	LineText string `json:"line_text"`
	// Learned is false for a line that no change of hone's wrote. Only its commit and Author are then known.
	Learned bool   `json:"learned"`
	Author  string `json:"author,omitempty"`
	ChangeView
	Entries []capture.Row `json:"entries"`
}

// Why traces a line to its commit, its approver and its evidence.
func (v *View) Why(file string, line int) (trace Trace, err error) {
	path, err := v.W.Editor.Resolve(file)
	if err != nil {
		return trace, err
	}
	content, err := v.mustBeOnDisk(path, file)
	if err != nil {
		return trace, err
	}
	lines := slices.Collect(bytes.Lines(content))
	if line < 1 || line > len(lines) {
		return trace, problem.Usage("%s has no line %d", file, line).Next("it has %s", strutil.Plural(len(lines), "line"))
	}
	trace = Trace{File: path, Line: line, LineText: strings.TrimRight(string(lines[line-1]), "\r\n"), Entries: []capture.Row{}}
	s, learned := v.ruleAt(content, line)
	if !learned {
		commit := v.blame(path, line)
		if s, learned = v.changeWith(commit.Hash, trace.LineText); !learned {
			trace.ChangeView = ChangeView{Target: path, Commit: commit.Hash, At: commit.When, Text: commit.Subject(), Evidence: []string{}}
			if commit.Hash != "" {
				trace.Author = commit.Author.String()
			}
			return trace, nil
		}
	}
	return v.traceTo(s, trace)
}

// WhyShared traces a line of a project's own file, and reports false unless a shared rule stands there.
func (v *View) WhyShared(file string, line int) (trace Trace, found bool, err error) {
	content, s, found := v.sharedLine(file, line)
	if !found {
		return trace, false, nil
	}
	text := slices.Collect(bytes.Lines(content))[line-1]
	trace, err = v.traceTo(s, Trace{File: s.Target, Line: line, LineText: strings.TrimRight(string(text), "\r\n"), Entries: []capture.Row{}})
	return trace, true, err
}

// traceTo completes the trace of a line that a change wrote.
func (v *View) traceTo(s history.ChangeState, trace Trace) (_ Trace, err error) {
	trace.Learned = true
	trace.ChangeView = ViewChange(s)
	for _, id := range s.Evidence {
		records, lookupErr := v.W.Index.EntriesWithID(id, 1)
		err = errors.Join(err, lookupErr)
		if len(records) > 0 && !records[0].Forgotten {
			trace.Entries = append(trace.Entries, capture.RowOf(records[0]))
		}
	}
	return trace, err
}

func (v *View) ruleAt(content []byte, line int) (history.ChangeState, bool) {
	file, err := slot.Parse(content)
	if err != nil {
		return history.ChangeState{}, false
	}
	found, _ := file.At(line)
	return v.ChangeState(found.ID)
}

// blame gives no commit for a line or a file that is not committed.
func (v *View) blame(path string, line int) (commit gitrepo.Commit) {
	if hash, err := v.W.Repo.Blame(v.W.Editor.RepoPath(path), line); err == nil && hash != "" {
		commit, _ = v.W.Repo.ReadCommit(hash)
	}
	return commit
}

// changeWith finds the recorded change that added a line; a squashed commit holds other lines too.
func (v *View) changeWith(commit gitrepo.Hash, text string) (history.ChangeState, bool) {
	for _, s := range v.Changes {
		for _, edit := range s.Edits {
			for _, hunk := range edit.Hunks {
				if s.Commit == commit && bytes.Contains(hunk.Added, []byte(text)) {
					return s, true
				}
			}
		}
	}
	return history.ChangeState{}, false
}
