package journal

import (
	"bytes"
	"path"
	"strings"

	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/model/config"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// NeedsConsent reports whether snapshots must leave untracked files alone, since a push could publish them.
// The user agrees with `snapshot: on` or by taking a snapshot, and the history is the record of that:
// until then, a snapshot's subject says that it took tracked files only.
func NeedsConsent(w *workspace.Workspace) bool {
	if w.Config.Snapshot == config.On || !w.Repo.HasRemote() {
		return false
	}
	head, _ := w.Repo.Head() // A history that cannot be read shows no consent.
	full, _ := w.Repo.Log(head.Commit, "", gitrepo.Query{Message: "^" + guidance.SnapshotSubject + "$", Path: w.Editor.RepoPath("."), Limit: 1})
	return len(full) == 0
}

// AwaitingConsent names the untracked files that snapshots leave until the user agrees.
func AwaitingConsent(w *workspace.Workspace) []string {
	files := []string{}
	if !SnapshotsByItself(&w.Config) || !NeedsConsent(w) {
		return files
	}
	plan, _ := w.Editor.Plan(snapshotRequest(w, true)) // A snapshot reports what goes wrong.
	if plan == nil {
		return files
	}
	for _, held := range plan.Held {
		if held.Reason == guidance.AwaitsConsent {
			files = append(files, held.Path)
		}
	}
	return files
}

// hostsOwn returns the file or folder, if any, that makes a file a host's private state or raw transcript.
func hostsOwn(name string, content []byte) string {
	below, inJournal := strings.CutPrefix(name, Folder+"/")
	if !inJournal {
		return ""
	}
	if at := strings.Index("/"+path.Dir(below), "/."); at >= 0 && path.Dir(below) != "." {
		hidden, _, _ := strings.Cut(below[at:], "/")
		return path.Join(Folder, below[:at], hidden) + "/"
	}
	if isTranscript(content) {
		return name
	}
	return ""
}

// isTranscript recognises a host's own lines, and the Markdown dump of a conversation that OpenClaw writes at a reset.
func isTranscript(content []byte) bool {
	const linesRead = 8
	start := bytes.SplitN(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\n"), linesRead+1)
	isDump := bytes.HasPrefix(start[0], []byte("# Session: "))
	for _, line := range start[:min(len(start), linesRead)] {
		if isDump && bytes.Contains(line, []byte("Session Key")) {
			return true
		}
		if !bytes.HasPrefix(content, []byte("{")) {
			continue
		}
		if shape, isObject := transcript.ShapeOf(line); isObject && known.OwnerOf(shape) != nil {
			return true
		}
	}
	return false
}
