package gitsync

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/merge"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/text/secret"
	"hone/templates"
)

// branchMerge is the merge of the remote's branch into the checked-out one, worked out and not yet stored.
type branchMerge struct {
	guidance.Advance
	// files holds each path that differs from HEAD; the zero File is a deletion.
	files    map[string]gitrepo.File
	commits  []gitrepo.Commit
	settings config.Config
	// renumbered and displaced are this clone's session summaries that get a new number because the remote used theirs.
	// The first are committed, and the second are only on disk.
	renumbered, displaced []merge.Renumbering
	// joins says that the two histories have no commit in common.
	joins bool
}

// merger builds a branchMerge. It holds the inputs that all files of the merge share.
type merger struct {
	*session
	*branchMerge
	base, theirs gitrepo.Hash
	template     merge.File
	conflicts    []string
}

// planMerge returns nil if there is nothing to merge.
func (s *session) planMerge(records change.Records) (*branchMerge, error) {
	repo := s.w.Repo
	ours := s.head.Commit
	theirs := s.theirBranch()
	if !s.ownsBranch || theirs == "" {
		return nil, nil
	}
	base, err := repo.MergeBase(ours, theirs)
	if err != nil || base == theirs {
		return nil, err
	}
	joins := base == "" && ours != ""
	if joins {
		if err := s.checkJoin(theirs); err != nil {
			return nil, err
		}
	}
	m := &merger{session: s, base: base, theirs: theirs, branchMerge: &branchMerge{
		Advance: guidance.Advance{From: s.head, To: theirs, Batch: repo.NewBatch(), Reason: "hone sync: " + s.remote.String()},
		files:   map[string]gitrepo.File{},
		joins:   joins,
	}}
	if err := m.mergeFiles(records); err != nil {
		return nil, err
	}
	if len(m.conflicts) > 0 {
		return nil, problem.Refused("%w with %s in %s", guidance.ErrConflict, s.remote, strings.Join(m.conflicts, "; and in ")).
			Next("nothing was merged; edit that text to agree, or choose for it with `hone sync %s --keep "+
				"mine`, `theirs` or `both`", s.remote)
	}
	if base != ours {
		message := fmt.Sprintf("hone: merge %s from another clone\n", s.target)
		if m.To, err = m.Batch.AddMerge(ours, theirs, m.files, s.w.Author(), s.w.Now, message); err != nil {
			return nil, err
		}
	}
	return m.branchMerge, m.check()
}

// checkJoin refuses a remote branch that shares no commit with ours, unless it is a personal workspace with the same
// ledger name, or holds nothing but guidance and dotfiles.
func (s *session) checkJoin(theirs gitrepo.Hash) error {
	if s.w.Repo.Shallow() {
		return problem.Refused("this clone is shallow, so it cannot tell what it shares with %s", s.remote).
			Next("run `git fetch --unshallow` first")
	}
	_, content, err := s.w.Repo.ReadFile(theirs, config.Path)
	names, namesErr := s.w.Repo.Names(theirs, "")
	if err := errors.Join(err, namesErr); err != nil {
		return err
	}
	isCode := func(name string) bool {
		isWorkspaceFile := guidance.IsProse(name) || name == "memory" || name == "skills"
		isBoilerplate := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "LICENSE")
		return !isWorkspaceFile && !isBoilerplate
	}
	unrelated := slices.ContainsFunc(names, isCode)
	if content != nil {
		settings, err := config.Parse(content)
		if err != nil {
			return problem.Refused("the settings on %s cannot be used: %w", s.remote, err).Next("%s", problem.HintOf(err))
		}
		unrelated = settings.Kind != config.Personal || settings.Ledger != s.w.Config.Ledger
	}
	if unrelated {
		return problem.Refused("the branch %s of %s is another project, with no history in common", s.target, s.remote).
			Next("nothing was changed; use an empty repository, or take its lessons as proposals with `hone import`")
	}
	return nil
}

func (m *merger) mergeFiles(records change.Records) (err error) {
	repo := m.w.Repo
	ours := m.head.Commit
	changes, err := repo.Compare(m.base, m.theirs)
	if err != nil {
		return err
	}
	if m.commits, err = repo.Log(m.theirs, ours, gitrepo.Query{}); err != nil {
		return err
	}
	own, err := repo.Log(ours, m.theirs, gitrepo.Query{Message: change.MessagePattern})
	if err != nil {
		return err
	}
	isMirrored := func(key string) bool {
		return slices.ContainsFunc(records, func(r *change.Record) bool {
			return r.Setting != nil && r.Applied != nil && r.Setting.Key == key
		})
	}
	m.template = merge.File{
		Keep:       m.Keep,
		OursMade:   slotsMade(own, records),
		TheirsMade: slotsMade(m.commits, records),
		Derived:    isMirrored,
	}
	if err := m.renumberSummaries(changes); err != nil {
		return err
	}
	for _, file := range m.withSharedChanges(changes, records) {
		if err := m.mergeFile(file); err != nil {
			return err
		}
	}
	return nil
}

// slotsMade returns the ids of the rules and dream items that the commits added.
func slotsMade(commits []gitrepo.Commit, records change.Records) map[string]bool {
	made := map[string]bool{}
	for _, commit := range commits {
		ids, _ := change.Mentions(commit.Message)
		for _, id := range ids {
			made[id] = true
			if record := records.Find(id); record != nil {
				for _, item := range record.Items {
					made[item.ID] = true
				}
			}
		}
	}
	return made
}

// withSharedChanges adds the files in which both clones approved the same proposal. Such a file needs merging even if
// the remote's copy is unchanged, as after a revert there.
func (m *merger) withSharedChanges(changes []gitrepo.FileChange, records change.Records) []gitrepo.FileChange {
	for _, record := range records {
		name, _, isRule := record.Rule()
		listed := func(file gitrepo.FileChange) bool { return file.Path == name }
		madeByBoth := m.template.OursMade[record.ID] && m.template.TheirsMade[record.ID]
		if isRule && madeByBoth && !slices.ContainsFunc(changes, listed) {
			if file, _, _ := m.w.Repo.ReadFile(m.theirs, name); file.Ordinary() {
				changes = append(changes, gitrepo.FileChange{Path: name, From: file, To: file})
			}
		}
	}
	return changes
}

// ours returns our side of a path, after any renumbering.
func (m *merger) ours(name string) (gitrepo.File, []byte, error) {
	file, planned := m.files[name]
	if !planned {
		return m.w.Repo.ReadFile(m.head.Commit, name)
	} else if !file.Ordinary() {
		return file, nil, nil
	}
	content, err := m.Batch.Blob(file.Hash)
	return file, content, err
}

func (m *merger) put(name string, content []byte, mode gitrepo.Mode) {
	m.files[name] = gitrepo.File{}
	if content != nil {
		m.files[name] = gitrepo.File{Hash: m.Batch.AddBlob(content), Mode: mode}
	}
}

func (m *merger) mergeFile(file gitrepo.FileChange) error {
	our, ourContent, err := m.ours(file.Path)
	if err != nil || our == file.To {
		return err
	}
	if isSpecial(file.From) || isSpecial(our) || isSpecial(file.To) {
		m.takeWhole(file, our)
		return nil
	}
	_, base, baseErr := m.w.Repo.ReadFile(m.base, file.Path)
	_, theirs, theirErr := m.w.Repo.ReadFile(m.theirs, file.Path)
	if err := errors.Join(baseErr, theirErr); err != nil {
		return err
	}
	versions := m.template
	versions.Name = file.Path
	versions.Base = base
	versions.Ours = ourContent
	versions.Theirs = theirs
	// Settings that were made apart both began as the template.
	if base == nil && ourContent != nil && file.Path == config.Path {
		versions.Base = templates.Config
	}
	content, err := versions.Merge()
	if conflict, isConflict := errors.AsType[*merge.Conflict](err); isConflict {
		m.conflicts = append(m.conflicts, conflict.Error())
		return nil
	}
	mode := our.Mode
	if our.Hash == "" || (file.To.Hash != "" && our.Mode == file.From.Mode) {
		mode = file.To.Mode
	}
	m.put(file.Path, content, mode)
	return err
}

// isSpecial reports whether a path holds a link or a folder, which has no lines to merge.
func isSpecial(file gitrepo.File) bool { return file.Hash != "" && !file.Ordinary() }

func (m *merger) takeWhole(file gitrepo.FileChange, our gitrepo.File) {
	if our == file.From || m.Keep == merge.Theirs {
		m.files[file.Path] = file.To
	} else if m.Keep != merge.Mine {
		m.conflicts = append(m.conflicts, file.Path+", which is a link or a folder on one side")
	}
}

// check lists the changes, and refuses a merge that would break the settings or lose uncommitted work.
func (m *merger) check() (err error) {
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		old, _, err := m.w.Repo.ReadFile(m.head.Commit, name)
		if err != nil {
			return err
		}
		if old != m.files[name] {
			m.Changes = append(m.Changes, gitrepo.FileChange{Path: name, From: old, To: m.files[name]})
		}
	}
	m.settings = m.w.Config
	if _, changed := m.files[config.Path]; changed {
		_, content, _ := m.ours(config.Path)
		if m.settings, err = config.Parse(content); err == nil {
			_, err = secret.New(m.settings.SecretPatterns, m.settings.SecretExceptions)
		}
		if err == nil && (content == nil || m.settings.Ledger != m.w.Config.Ledger) {
			err = errors.New("they are deleted, or name another ledger")
		}
		if err != nil {
			return problem.Refused("the settings from %s cannot be used: %w", m.remote, err).
				Next("nothing was merged; %s", cmp.Or(problem.HintOf(err), "mend them on the clone that pushed them"))
		}
	}
	// A real sync would have committed these files first, and then applied the choice to them.
	if m.w.IsDryRun() && m.Keep != "" && len(m.report.Snapshot.Files) > 0 {
		return nil
	}
	return m.w.Editor.CheckAdvance(m.Advance)
}
