// Package setup creates workspaces and changes their settings.
package setup

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/internal/external/host/openclaw"
	"hone/internal/memory/journal"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
	"hone/templates"
)

// Request says how to set a workspace up.
type Request struct {
	Dir       string
	Auto      bool // apply: auto
	NewLedger bool // start an empty ledger where the settings name one that is missing
}

// Result says what Init found and did.
type Result struct {
	Workspace string   `json:"workspace"`
	Kind      string   `json:"kind"`
	Ledger    string   `json:"ledger"`
	Created   bool     `json:"created"`
	Warnings  []string `json:"warnings"`
	// Snapshots says what the cycle and sync will commit by themselves. It is empty where they commit nothing.
	Snapshots string `json:"snapshots"`
}

// Init makes a folder a workspace. It overwrites nothing, and finishes what an earlier attempt left undone.
func Init(request Request, options workspace.Options) (result Result, err error) {
	if !has(request.Dir, ".") {
		defer func() {
			if err != nil {
				_ = os.Remove(request.Dir) // Only an empty folder goes.
			}
		}()
	}
	dir, err := makeFolder(request.Dir)
	if err != nil {
		return result, err
	}
	repo, err := repositoryFor(dir)
	if err != nil {
		return result, err
	}
	defer repo.Close()
	if err := repo.CheckFormat(); err != nil {
		return result, err
	}
	content, err := existingConfig(repo, dir)
	isNew := content == nil
	if isNew && err == nil {
		content, err = newConfig(repo, dir, request.Auto)
	}
	if err != nil {
		return result, err
	}
	settings, err := config.Parse(content)
	if err != nil {
		return result, err
	}
	w, err := workspace.New(dir, repo, settings, options)
	if err != nil {
		return result, err
	}
	defer w.Close()

	result = Result{Workspace: dir, Kind: settings.Kind, Ledger: settings.Ledger, Created: isNew, Warnings: []string{}}
	if err := w.Lock(func() error { return create(w, content, isNew, request.NewLedger, &result) }); err != nil {
		return result, err
	}
	_ = w.Index.Refresh() // A hook will not build the index. The next command reports whatever is wrong with it.
	result.Snapshots = describeSnapshots(w)
	result.Warnings = append(result.Warnings, cautions(repo, settings, request)...)
	if err := w.Register(); err != nil {
		result.Warnings = append(result.Warnings, "`hone cycle --all` will not cover this workspace: "+err.Error())
	}
	return result, nil
}

// makeFolder creates a folder if it is missing, and returns its real path if it can be a workspace.
func makeFolder(given string) (string, error) {
	if err := os.MkdirAll(filepath.Clean(given), 0o777); err != nil {
		return "", problem.Failed("cannot create the workspace: %w", err).Next("choose a folder that you can write to")
	}
	dir, err := workspace.RealPath(given)
	if err != nil {
		return "", err
	}
	if slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), ".git") || (has(dir, "HEAD") && has(dir, "objects") && has(dir, "refs")) {
		return "", problem.Refused("%s is a bare repository or inside a git directory", dir).Next("choose a folder of a work tree")
	}
	return dir, nil
}

func describeSnapshots(w *workspace.Workspace) string {
	if !journal.SnapshotsByItself(&w.Config) {
		return ""
	}
	const what = "Each cycle and sync commits a snapshot of the guidance files (such as AGENTS.md, MEMORY.md and USER.md), the skills and memory/"
	if journal.NeedsConsent(w) {
		return what + ". This repository has a remote, so untracked files wait until you have run `hone snapshot` once."
	}
	return what + ", untracked files too. Put in .gitignore what must stay out, or run `hone config set snapshot off`."
}

func cautions(repo *gitrepo.Repo, settings config.Config, request Request) (warnings []string) {
	if isShared(repo, settings) {
		warnings = append(warnings, fmt.Sprintf(
			"`git push --all` or `--mirror` would publish the ledger branch %s, which holds your words and tool output; push branches by name", settings.Ledger))
	}
	if request.Auto && settings.Apply != config.Auto {
		warnings = append(warnings, "the settings were left as they are; to change them run `hone config set apply auto`")
	}
	return warnings
}

// repositoryFor returns the repository that holds dir. It makes one if there is none, or if that
// one ignores dir, as a repository of dotfiles does most of a home folder.
func repositoryFor(dir string) (*gitrepo.Repo, error) {
	repo, err := gitrepo.Discover(dir)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return gitrepo.Create(dir)
	}
	if err != nil || repo.Root == dir || has(dir, config.Path) {
		return repo, err
	}
	relative, _ := filepath.Rel(repo.Root, dir)
	if ignored, _ := repo.Ignored(filepath.ToSlash(relative)); !ignored {
		return repo, nil
	}
	repo.Close()
	return gitrepo.Create(dir)
}

// isShared reports whether a repository is one that people push for reasons other than hone.
func isShared(repo *gitrepo.Repo, settings config.Config) bool {
	return settings.Kind == config.Project || isCodeProject(repo.Root) || repo.Setting("remote.origin.url") != ""
}

func create(w *workspace.Workspace, content []byte, isNew, newLedger bool, result *Result) error {
	if isNew {
		if err := w.Editor.Settled(); err != nil {
			return err
		}
	}
	_, exists, err := w.Ledger.Manifest()
	if err == nil && !exists {
		if !isNew && !newLedger {
			return w.Ledger.Missing()
		}
		err = w.Ledger.Create(w.Editor.RepoPath("."), w.Now)
	}
	if err != nil || (exists && !isNew) {
		return err
	}
	warning, err := saveConfig(w, content, "hone: start learning in this workspace\n")
	if warning != "" {
		result.Warnings = append(result.Warnings, warning)
	}
	return err
}

// existingConfig returns a folder's settings, or nil. It puts back committed ones that
// are not on disk, because they were deleted or a sparse checkout left them out.
func existingConfig(repo *gitrepo.Repo, dir string) ([]byte, error) {
	content, err := workspace.ReadConfig(dir)
	if content != nil || err != nil {
		return content, err
	}
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	relative, _ := filepath.Rel(repo.Root, dir)
	if _, content, err = repo.ReadFile(head.Commit, path.Join(filepath.ToSlash(relative), config.Path)); content == nil || err != nil {
		return nil, err
	}
	return content, writeConfig(dir, content)
}

func newConfig(repo *gitrepo.Repo, dir string, auto bool) (content []byte, err error) {
	branch, err := freeLedger(repo, dir)
	if err != nil {
		return nil, err
	}
	type setting struct{ key, value string }
	settings := []setting{{"ledger", branch}}
	if isCodeProject(dir) {
		settings = append(settings, setting{"kind", config.Project})
	}
	if openClaw, _ := workspace.RealPath(openclaw.WorkspaceDir()); openClaw == dir || has(dir, ".openclaw/workspace-state.json") {
		settings = append(settings, setting{"host", openclaw.Name})
	}
	if auto {
		settings = append(settings, setting{"apply", config.Auto})
	}
	content = templates.Config
	for _, s := range settings {
		if content, err = config.Set(content, s.key, s.value); err != nil {
			return nil, err
		}
	}
	return content, nil
}

// freeLedger picks the branch that this folder had before, or one that no other workspace has.
func freeLedger(repo *gitrepo.Repo, dir string) (string, error) {
	relative, _ := filepath.Rel(repo.Root, dir)
	name := strings.Trim(regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	branch := config.Default().Ledger
	for attempt := 1; ; attempt++ {
		manifest, exists, err := (&ledger.Ledger{Repo: repo, Branch: branch}).Manifest()
		if err != nil || !exists || manifest.Workspace == filepath.ToSlash(relative) {
			return branch, errors.Join(err, checkBranchName(repo))
		}
		branch = config.Default().Ledger + "-" + name
		if attempt > 1 {
			branch += fmt.Sprint("-", attempt)
		}
	}
}

func checkBranchName(repo *gitrepo.Repo) error {
	if taken, _ := repo.Ref(gitrepo.Heads + "hone"); taken != "" {
		return problem.Refused("a branch named hone keeps git from making hone/ledger").Next("rename it: git branch -m hone NEW-NAME")
	}
	return nil
}

func has(dir, name string) bool { return fsutil.Exists(filepath.Join(dir, name)) }

// isCodeProject tells a repository of code from an agent's own folder of notes.
func isCodeProject(dir string) bool {
	if has(dir, "SOUL.md") || has(dir, "IDENTITY.md") {
		return false
	}
	items, _ := os.ReadDir(dir)
	return slices.ContainsFunc(items, func(item os.DirEntry) bool {
		name := item.Name()
		if strings.HasPrefix(name, ".") || name == "memory" || name == "skills" || strings.HasPrefix(name, "LICENSE") {
			return false
		}
		return !guidance.IsProse(name) || strings.HasPrefix(name, "README") || path.Ext(name) == ".txt"
	})
}
