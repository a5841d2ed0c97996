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
	// renumbered are committed summaries that make way, and displaced uncommitted ones.
	renumbered, displaced []merge.Renumbering
	// joins says that the two histories have no commit in common.
	joins bool
}

// merger holds what is the same for every file of one merge.
type merger struct {
	*session
	*branchMerge
	base, theirs gitrepo.Hash
	template     merge.File
	conflicts    []string
}

// planMerge returns nil if there is nothing to merge.
func (s *session) planMerge(book change.Records) (*branchMerge, error) {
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
	if err := m.mergeFiles(book); err != nil {
		return nil, err
	}
	if len(m.conflicts) > 0 {
		return nil, problem.Refused("%w with %s in %s", guidance.ErrConflict, s.remote, strings.Join(m.conflicts, "; and in ")).
			Next("nothing was merged; edit that text to agree, or choose for it with `hone sync %s --keep mine`, `theirs` or `both`", s.remote)
	}
	if base != ours {
		message := fmt.Sprintf("hone: merge %s from another clone\n", s.target)
		if m.To, err = m.Batch.AddMerge(ours, theirs, m.files, s.w.Author(), s.w.Now, message); err != nil {
			return nil, err
		}
	}
	return m.branchMerge, m.check()
}

// checkJoin refuses to merge a history that has nothing in common with this one, unless it is a workspace or next to empty.
func (s *session) checkJoin(theirs gitrepo.Hash) error {
	if s.w.Repo.Shallow() {
		return problem.Refused("this clone is shallow, so it cannot tell what it shares with %s", s.remote).Next("run `git fetch --unshallow` first")
	}
	_, content, err := s.w.Repo.ReadFile(theirs, config.Path)
	names, namesErr := s.w.Repo.Names(theirs, "")
	if err := errors.Join(err, namesErr); err != nil {
		return err
	}
	isCode := func(name string) bool {
		return !guidance.IsProse(name) && !slices.Contains([]string{"memory", "skills"}, name) && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "LICENSE")
	}
	foreign := slices.ContainsFunc(names, isCode)
	if content != nil {
		settings, err := config.Parse(content)
		if err != nil {
			return problem.Refused("the settings on %s cannot be used: %w", s.remote, err).Next("%s", problem.HintOf(err))
		}
		foreign = settings.Kind != config.Personal || settings.Ledger != s.w.Config.Ledger
	}
	if foreign {
		return problem.Refused("the branch %s of %s is another project, with no history in common", s.target, s.remote).
			Next("nothing was changed; use an empty repository, or take its lessons as proposals with `hone import`")
	}
	return nil
}

func (m *merger) mergeFiles(book change.Records) (err error) {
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
	m.template = merge.File{Keep: m.Keep, OursMade: slotsMade(own, book), TheirsMade: slotsMade(m.commits, book), Derived: func(key string) bool {
		return slices.ContainsFunc(book, func(r *change.Record) bool { return r.Setting != nil && r.Applied != nil && r.Setting.Key == key })
	}}
	if err := m.makeWay(changes); err != nil {
		return err
	}
	for _, file := range m.withTwins(changes, book) {
		if err := m.mergeFile(file); err != nil {
			return err
		}
	}
	return nil
}

// slotsMade names the slots that some commits filled.
func slotsMade(commits []gitrepo.Commit, book change.Records) map[string]bool {
	made := map[string]bool{}
	for _, commit := range commits {
		ids, _ := change.Mentions(commit.Message)
		for _, id := range ids {
			made[id] = true
			if record := book.Find(id); record != nil {
				for _, item := range record.Items {
					made[item.ID] = true
				}
			}
		}
	}
	return made
}

// withTwins adds the files in which both sides made one change, even if theirs ended as it began.
func (m *merger) withTwins(changes []gitrepo.FileChange, book change.Records) []gitrepo.FileChange {
	for _, record := range book {
		name, _, isRule := record.Rule()
		listed := func(file gitrepo.FileChange) bool { return file.Path == name }
		if isRule && m.template.OursMade[record.ID] && m.template.TheirsMade[record.ID] && !slices.ContainsFunc(changes, listed) {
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
