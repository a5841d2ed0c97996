package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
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
func Snapshot(w *workspace.Workspace) (Snapshotted, error) {
	result := Snapshotted{Files: []string{}, Held: []guidance.Held{}, DryRun: w.IsDryRun()}
	request := guidance.Request{AsFound: snapshotRoots(w), Except: []string{workspace.HookContext}}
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
			by := guidance.Authorship{Author: w.Author(), When: w.Now, Message: snapshotMessage(plan.Files())}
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

func snapshotMessage(files []string) string {
	const listed = 20
	var message strings.Builder
	message.WriteString(guidance.SnapshotSubject + "\n\nCommitted as found on disk:\n\n")
	for _, file := range files[:min(len(files), listed)] {
		fmt.Fprintf(&message, "  ./%s\n", sanitize.Line(file))
	}
	if len(files) > listed {
		fmt.Fprintf(&message, "  and %d more\n", len(files)-listed)
	}
	return message.String()
}
