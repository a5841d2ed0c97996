package guidance

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/text/textfile"
)

// SnapshotSubject starts the message of a commit that takes files as they were found.
const SnapshotSubject = "hone: snapshot guidance and memory"

// AwaitsConsent is why a request for tracked files only holds another back.
const AwaitsConsent = "it is untracked and this repository has a remote; `hone snapshot` commits it, and new files from then on"

// Held is a file that stays uncommitted, and why.
type Held struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Files names the files that a plan changes.
func (p *Plan) Files() []string {
	names := make([]string, len(p.files))
	for i, file := range p.files {
		names[i] = file.name
	}
	return names
}

// planAsFound asks git about all the files at once, since a first snapshot can hold years of daily logs.
func (e *Editor) planAsFound(plan *Plan, request Request) error {
	paths := make([]string, len(request.AsFound))
	for i, root := range request.AsFound {
		paths[i] = e.RepoPath(root)
	}
	unsaved, err := e.Repo.Unsaved(paths)
	if err != nil {
		return err
	}
	unsaved = slices.DeleteFunc(unsaved, isDisposable)
	paths = nil
	for _, u := range unsaved {
		paths = append(paths, u.Path)
	}
	var transformed map[string]string
	if len(paths) > 0 {
		if transformed, err = e.Repo.TransformedAmong(paths); err != nil {
			return err
		}
	}
	seen := map[string]bool{} // After `git rm --cached` a path is listed twice.
	for _, name := range request.Except {
		seen[e.RepoPath(name)] = true
	}
	for _, u := range unsaved {
		if seen[u.Path] {
			continue
		}
		seen[u.Path] = true
		name := strings.TrimPrefix(u.Path, e.RepoPath("")+"/")
		if private := e.privatePart(request, name); private != "" {
			if held := (Held{private, "it is a host's transcript or private state, which no snapshot takes"}); !slices.Contains(plan.Held, held) {
				plan.Held = append(plan.Held, held)
			}
			continue
		}
		reason := e.reasonToHold(u, transformed[u.Path])
		untracked := u.Committed.Hash == "" && u.Staged.Hash == ""
		if reason == "" && request.TrackedOnly && untracked && name != request.Derived {
			reason = AwaitsConsent
		}
		if reason == "" {
			if reason, err = e.addAsFound(plan, name, u); err != nil {
				return err
			}
		}
		if reason != "" {
			plan.Held = append(plan.Held, Held{name, reason})
		}
	}
	if len(plan.files) == 0 {
		return problem.Refused("%w", ErrNoChange).Next("see `git status`")
	}
	return nil
}

// privatePart asks a request whether a file is private. The deletion of one is not.
func (e *Editor) privatePart(request Request, name string) string {
	if request.Private == nil {
		return ""
	}
	content, err := e.OnDisk(name)
	if content == nil && err == nil {
		return ""
	}
	return request.Private(name, content)
}

// isDisposable reports whether an untracked path is a build product, a temporary file or the like, and not worth reporting.
func isDisposable(u gitrepo.Unsaved) bool {
	if u.Committed.Hash != "" {
		return false
	}
	if u.Ignored && !strings.HasSuffix(u.Path, "/") && !IsProse(u.Path) {
		return true
	}
	return slices.ContainsFunc(strings.Split(u.Path, "/"), func(part string) bool {
		generated := slices.Contains([]string{"node_modules", "__pycache__", ".venv", ".DS_Store", "Thumbs.db"}, part)
		temporary := slices.Contains([]string{".hone-draft", ".swp", ".tmp", ".lock"}, filepath.Ext(part))
		return generated || (temporary && strings.HasPrefix(part, "."))
	})
}

// reasonToHold says why a snapshot must leave a file uncommitted, or "".
func (e *Editor) reasonToHold(u gitrepo.Unsaved, attribute string) string {
	info, err := os.Lstat(filepath.Join(e.Repo.Root, filepath.FromSlash(u.Path)))
	switch {
	case u.Ignored:
		return "git ignores it"
	case u.Committed.Hash == "" && len(e.Secrets.Find(u.Path)) > 0:
		return "its name looks like a secret; rename it, or add it to secrets.exceptions"
	case u.Conflicted:
		return "it has unresolved merge conflicts"
	case u.Diverged:
		return "its staged edits differ from what is on disk; commit or unstage them"
	case u.Committed.Hash != "" && u.Staged.Hash == "" && err == nil:
		return "its removal from git is staged"
	case attribute != "":
		return "git stores it through " + attribute + "; commit it with git"
	case strings.HasSuffix(u.Path, "/"):
		return "it is a repository of its own"
	case err == nil && info.Mode()&fs.ModeType != 0, u.Committed.Hash != "" && !u.Committed.Ordinary():
		return "it is a link, or no ordinary file; commit it with git"
	}
	return ""
}

func (e *Editor) addAsFound(plan *Plan, name string, u gitrepo.Unsaved) (heldBecause string, err error) {
	v := &versions{tracked: u.Committed, entry: gitrepo.Staged{File: u.Staged}}
	var unreadable error
	if v.disk, unreadable = e.OnDisk(name); unreadable != nil {
		return fmt.Sprint(unreadable), nil
	}
	text := textfile.Decode(v.disk)
	if strings.ContainsRune(text, 0) || bytes.Contains(v.disk, []byte{0, 0, 0}) {
		return "it is binary, so it cannot be checked for secrets; commit it with git", nil
	}
	if found := e.Secrets.Find(text); len(found) > 0 {
		const reason = "line %d looks like a secret (%s); remove it, or add it to secrets.exceptions"
		return fmt.Sprintf(reason, found[0].Line, found[0].Kind), nil
	}
	content, err := e.AsStored(name, v.disk)
	var hash gitrepo.Hash // none if the file was deleted
	if content != nil {
		hash = gitrepo.BlobHash(content)
	}
	if err != nil || hash == u.Committed.Hash {
		return "", err
	}
	if u.Committed.Hash != "" && IsProse(name) {
		committed, err := e.Repo.Blob(u.Committed.Hash)
		if err != nil {
			return "", err
		}
		if damage := breaksMarkers(committed, content); damage != nil {
			return fmt.Sprintf("hone's markers are broken (%v); `hone restore` puts them back", damage), nil
		}
	}
	op := operation{Path: u.Path, Mode: e.modeOf(name, v), To: content, Stage: true}
	plan.files = append(plan.files, plannedFile{operation: op, versions: v, name: name, result: content})
	return "", nil
}
