package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/problem"
)

// ErrNoHistory marks the error of a host with no past conversations.
var ErrNoHistory = errors.New("found no history")

// source is a file to read.
type source struct {
	path     string
	size     int64
	modified time.Time
	// regular is false for a pipe, which can be read only once.
	regular bool
	// mark says how far it was read before.
	mark []byte
}

func (s source) name() string {
	if s.path == Stdin {
		return "stdin"
	}
	return s.path
}

func sourceOf(path string, info fs.FileInfo) source {
	if !info.Mode().IsRegular() {
		return source{path: path}
	}
	return source{path: path, size: info.Size(), modified: info.ModTime(), regular: true}
}

func (j *job) sources() (all []source, err error) {
	if len(j.Paths) == 0 {
		return j.history()
	}
	for _, path := range j.Paths {
		switch info, err := os.Stat(path); {
		case path == Stdin:
			all = append(all, source{path: Stdin})
		case err != nil:
			return nil, problem.Failed("cannot ingest: %w", err).Next("check the path; nothing was read")
		case !info.IsDir():
			all = append(all, sourceOf(path, info))
		default:
			below := j.below(path)
			if len(below) == 0 {
				return nil, problem.Failed("%s holds no .jsonl file and no host's store", path).Next("a .learnings folder goes to `hone import`")
			}
			all = append(all, below...)
		}
	}
	return all, nil
}

// history finds a host's transcripts, oldest first.
func (j *job) history() (all []source, err error) {
	if j.Host.History == nil {
		return nil, problem.Failed("%w of %s: hone cannot read the past conversations that it keeps", ErrNoHistory, j.Host.Name).
			Next("`hone install %s` has it learn from new ones", j.Host.Name)
	}
	root := j.Host.Home()
	for _, place := range j.Host.History(root) {
		if !strings.HasPrefix(place, root) { // The host keeps its data apart from its settings.
			root = filepath.Dir(place)
		}
		info, err := os.Stat(place)
		switch {
		case err != nil:
		case info.IsDir():
			all = append(all, j.below(place)...)
		default:
			all = append(all, sourceOf(place, info))
		}
	}
	if len(all) == 0 {
		return nil, problem.Failed("%w of %s under %s", ErrNoHistory, j.Host.Name, root).
			Next("set %s if it is kept elsewhere, or name its files: hone ingest PATH", j.Host.HomeVar)
	}
	slices.SortStableFunc(all, func(a, b source) int { return a.modified.Compare(b.modified) })
	return all, nil
}

// below lists the transcripts in a folder, with those that OpenClaw renamed on a reset.
func (j *job) below(dir string) (found []source) {
	// With the separator, a folder that is a link is followed. Errors are reported as they come.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, item fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			if !isTranscriptName(item.Name()) {
				return nil
			}
			info, err = os.Stat(path)
		}
		if err != nil {
			j.feed.Intake.Reject(path, err)
		} else if info.Mode().IsRegular() {
			found = append(found, sourceOf(path, info))
		}
		return nil
	})
	return found
}

func isTranscriptName(name string) bool {
	name = strings.ToLower(name)
	if strings.HasSuffix(name, ".trajectory.jsonl") {
		return false
	}
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, compressedSuffix) ||
		strings.Contains(name, ".jsonl.reset.") || isStoreName(name)
}
