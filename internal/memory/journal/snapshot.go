package journal

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
)

// Snapshotted is what a snapshot committed and what it held back.
type Snapshotted struct {
	// Commit is empty if nothing was new, and in a dry run.
	Commit gitrepo.Hash    `json:"commit"`
	Files  []string        `json:"files"`
	Held   []guidance.Held `json:"held"`
	// Lost lists the rules that the snapshot takes out, or whose markers it does.
	Lost   []review.Loss `json:"lost,omitempty"`
	DryRun bool          `json:"dry_run,omitempty"`
}

// SnapshotsByItself reports whether the cycle and sync take a snapshot.
func SnapshotsByItself(settings *config.Config) bool {
	return settings.Snapshot == config.On || (settings.Snapshot == config.Auto && settings.Kind == config.Personal)
}

// Snapshot commits the guidance files, the skills and memory/ as they are on disk, and no other file.
// It is for a user who asked, and so agrees that snapshots take untracked files from now on.
func Snapshot(w *workspace.Workspace) (Snapshotted, error) { return snapshot(w, false) }

// SnapshotUnasked is the snapshot of a cycle, a sync or an export. It leaves untracked files that wait for the user's consent.
func SnapshotUnasked(w *workspace.Workspace) (Snapshotted, error) {
	return snapshot(w, NeedsConsent(w))
}

func snapshot(w *workspace.Workspace, trackedOnly bool) (Snapshotted, error) {
	result := Snapshotted{Files: []string{}, Held: []guidance.Held{}, DryRun: w.IsDryRun()}
	request := snapshotRequest(w, trackedOnly)
	err := w.Lock(func() error {
		if err := w.Editor.Settled(); err != nil {
			return err
		}
		plan, err := w.Editor.Plan(request)
		if plan != nil {
			result.Held = append(result.Held, plan.Held...)
		}
		if err == nil {
			result.Lost, err = review.Losses(w, plan.Files())
		}
		if err == nil && !w.IsDryRun() {
			if err := strikePurged(w, plan.Files()); err != nil {
				return err
			}
			by := guidance.Authorship{Author: w.Author(), When: w.Now, Message: snapshotMessage(plan.Files(), trackedOnly)}
			plan, result.Commit, err = w.Editor.Apply(guidance.Commitment{Request: request, Authorship: by})
		}
		if err == nil {
			result.Files = plan.Files()
			result.Held = append([]guidance.Held{}, plan.Held...)
		}
		return err
	})
	if errors.Is(err, guidance.ErrNoChange) {
		return result, nil
	}
	return result, err
}

// strikePurged takes out of the files that are about to be committed the quotes of every entry that was ever purged.
func strikePurged(w *workspace.Workspace, files []string) error {
	tips, err := w.Ledger.Tips()
	if err != nil {
		return err
	}
	all := map[string]ledger.Purge{}
	for _, tip := range tips {
		purges, err := w.Ledger.Purges(tip)
		if err != nil {
			return err
		}
		maps.Copy(all, purges)
	}
	if len(all) == 0 {
		return nil
	}
	quotes, err := QuotesOfPurged(w, all, false)
	if err != nil {
		return err
	}
	for _, name := range quotes.files() {
		if slices.Contains(files, name) {
			if _, err := quotes.strikeFile(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func snapshotRequest(w *workspace.Workspace, trackedOnly bool) guidance.Request {
	request := guidance.Request{AsFound: snapshotRoots(w), Except: []string{workspace.HookContext}, TrackedOnly: trackedOnly, Private: hostsOwn}
	if trackedOnly && fsutil.Exists(filepath.Join(w.Dir, review.Mirror)) {
		if view, err := review.Open(w); err == nil && view.MirrorIsDerived() {
			request.Derived = review.Mirror
		}
	}
	return request
}

// FolderChanged is when a file was last added to memory/ itself, or replaced there. It is zero if there is no such folder.
func FolderChanged(w *workspace.Workspace) time.Time {
	info, err := os.Stat(filepath.Join(w.Dir, Folder))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func snapshotRoots(w *workspace.Workspace) []string {
	roots := slices.Concat(change.GuidanceFiles, []string{"IDENTITY.md", "HEARTBEAT.md", Folder}, known.SkillFolders(), w.Editor.ProjectFiles())
	for _, root := range roots {
		// git cannot look through a link, so it is also asked about what the link leads to.
		if resolved, err := w.Editor.Resolve(root); err == nil && resolved != root {
			roots = append(roots, resolved)
		}
	}
	return roots
}

func snapshotMessage(files []string, trackedOnly bool) string {
	const listed = 20
	var message strings.Builder
	message.WriteString(guidance.SnapshotSubject)
	if trackedOnly {
		message.WriteString(", tracked files only")
	}
	message.WriteString("\n\nCommitted as found on disk:\n\n")
	for _, file := range files[:min(len(files), listed)] {
		fmt.Fprintf(&message, "  ./%s\n", sanitize.Line(file))
	}
	if len(files) > listed {
		fmt.Fprintf(&message, "  and %d more\n", len(files)-listed)
	}
	return message.String()
}
