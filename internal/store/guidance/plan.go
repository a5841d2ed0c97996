package guidance

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/text/textdiff"
)

// ErrNoChange means that HEAD already is as a request would make it.
var ErrNoChange = errors.New("there is nothing to change")

// Request says what to change.
type Request struct {
	Edits []change.Edit
	// Files are committed with exactly this content, and created if they are not on disk.
	Files map[string][]byte
	// Restore puts rules back in each file, and mends its markers.
	Restore map[string][]slot.Edit
	// Prune names the slots of reverted rules, whose empty markers may go.
	Prune []string
	// Writer decides where in a block new rules go, in a repository that has an origin.
	Writer slot.Writer
	// AsFound names files and folders to commit as they are on disk, all but Except. If it is set, the other fields are ignored.
	AsFound, Except []string
	// TrackedOnly holds back those of them that git does not have yet, all but Derived, which repeats what is committed.
	TrackedOnly bool
	Derived     string
	// Private, if set, returns the file or folder to hold back for good because of one of them, or "".
	Private func(name string, content []byte) string
}

// Plan is a request worked out against the repository as it is now. A preview
// shows a plan and Apply commits one, so the two cannot differ.
type Plan struct {
	// Diff is the diff of the change commit. Housekeeping commits before it are not in it.
	Diff string
	// Digest covers the lines that Diff adds and removes, wherever they are.
	Digest string
	// Notes say what else applying the plan does.
	Notes  []string
	Budget Budget
	// Held lists the files of an AsFound request that stay uncommitted.
	Held []Held

	head  gitrepo.Head
	files []plannedFile
}

type plannedFile struct {
	operation
	*versions
	name             string
	arranged, result []byte
}

// Plan works out a request without writing anything.
func (e *Editor) Plan(request Request) (*Plan, error) {
	head, err := e.Repo.Head()
	if err != nil {
		return nil, err
	}
	plan := &Plan{head: head}
	if len(request.AsFound) > 0 {
		return plan, e.planAsFound(plan, request)
	}
	for _, edit := range request.Edits {
		if err := e.planEdit(plan, edit, request); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(request.Restore)) {
		if err := e.planRestore(plan, name, request.Restore[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(request.Files)) {
		v, err := e.versions(head.Commit, name)
		if err != nil {
			return nil, err
		}
		whole := *v
		whole.firstCommitted = nil
		if err := plan.add(e, name, &whole, operation{Base: v.committed, To: request.Files[name], Stage: true}); err != nil {
			return nil, err
		}
	}
	if plan.Diff == "" {
		return nil, problem.Refused("%w", ErrNoChange).Next("see `hone changes` and `git status`")
	}
	return plan, nil
}

func (e *Editor) planEdit(plan *Plan, edit change.Edit, request Request) error {
	// The path comes from the ledger, and a link may have changed since.
	if name, err := e.Resolve(edit.Path); err != nil {
		return err
	} else if name != edit.Path {
		return problem.Refused("%s is now a link to %s", edit.Path, name).
			Next("promote the lesson again, or edit that file by hand")
	}
	v, err := e.versions(plan.head.Commit, edit.Path)
	if err != nil {
		return err
	}
	if len(edit.Slots) == 0 {
		patch := e.undoOperation
		if edit.Undo == "" {
			patch = e.patchOperation
		}
		op, err := patch(edit, v)
		if err != nil {
			return err
		}
		return plan.add(e, edit.Path, v, op)
	}
	op := operation{Path: e.RepoPath(edit.Path), Slots: alsoUnmarked(edit.Slots, v.base())}
	op.Layout.Prune = slices.Concat(request.Prune, e.pretendedReverts)
	if e.Repo.OriginURL() != "" {
		op.Layout.Writer = request.Writer
	}
	op.Layout.Notes = path.Base(edit.Path) == change.Memory
	for _, rule := range edit.Slots {
		if rule.To != "" {
			op.Layout.Reserve = append(op.Layout.Reserve, rule.ID)
		}
	}
	if err := e.fitBudget(plan, edit.Path, v.disk, &op); err != nil {
		return err
	}
	return plan.add(e, edit.Path, v, op)
}

// alsoUnmarked lets each removal reach a rule that has lost its markers. A line that stands beside
// the rule in the committed file and says the same is the user's own, and stays.
func alsoUnmarked(edits []slot.Edit, committed []byte) []slot.Edit {
	file, damage := slot.Parse(committed)
	edits = slices.Clone(edits)
	for i, edit := range edits {
		if edit.To == "" && damage == nil {
			marked, _ := file.Find(edit.ID)
			_, hasUnmarked := file.FindUnmarked(edit.From)
			edits[i].Unmarked = marked.Body == "" || !hasUnmarked
		}
	}
	return edits
}

// patchOperation returns the operation that applies a proposal's hunks to the committed version of a file.
func (e *Editor) patchOperation(edit change.Edit, v *versions) (operation, error) {
	op := operation{Path: e.RepoPath(edit.Path), Base: v.base()}
	after, fits := textdiff.Apply(op.Base, edit.Hunks)
	if !fits || edit.Creates != (op.Base == nil) {
		return op, problem.Refused("%w: %s has changed since this was proposed", ErrConflict, edit.Path).
			Next("nothing was changed; propose it again, or reject it")
	}
	if !edit.Deletes {
		op.To = append([]byte{}, after...)
	}
	return op, nil
}

func (v *versions) base() []byte {
	if v.firstCommitted != nil {
		return v.firstCommitted
	}
	return v.committed
}

// Base is the content that a proposal's hunks for a file must start from. It is nil if there is no file.
func (e *Editor) Base(name string) ([]byte, error) {
	head, err := e.Repo.Head()
	if err != nil {
		return nil, err
	}
	v, err := e.versions(head.Commit, name)
	if err != nil {
		return nil, err
	}
	return v.base(), nil
}

// undoOperation returns the operation that reverses a change's own hunks. Other work that a squash put in its commit stays.
func (e *Editor) undoOperation(edit change.Edit, v *versions) (operation, error) {
	op := operation{Path: e.RepoPath(edit.Path)}
	candidates := [][]byte{v.committed}
	if edit.Undo != "" && e.Repo.Has(gitrepo.Hash(edit.Undo)) {
		_, inCommit, err := e.Repo.ReadFile(gitrepo.Hash(edit.Undo), op.Path)
		if err != nil {
			return op, err
		}
		candidates = [][]byte{inCommit, v.committed}
	}
	for _, after := range candidates {
		if before, found := textdiff.Unapply(after, edit.Hunks); found {
			op.Base = after
			op.To = append([]byte{}, before...)
			if edit.Creates && len(before) == 0 {
				op.To = nil
			}
			return op, nil
		}
	}
	return op, op.conflict(fmt.Sprintf("near line %d", edit.Hunks[0].Line))
}

func (p *Plan) add(e *Editor, name string, v *versions, op operation) (err error) {
	op.Path = e.RepoPath(name)
	op.Mode = e.modeOf(name, v)
	op.Unstaged = v.staged == nil
	if v.disk == nil && v.committed == nil && bytes.HasPrefix(op.To, []byte("#!")) {
		op.Mode = gitrepo.Executable
	}
	file := plannedFile{operation: op, versions: v, name: name}
	start := v.committed
	if v.firstCommitted != nil {
		if found := e.Secrets.Find(string(v.firstCommitted)); len(found) > 0 {
			return problem.Refused("%s is not in git yet, and line %d looks like a secret (%s)",
				name, found[0].Line, found[0].Kind).
				Next("remove it, add it to secrets.exceptions, or commit the file yourself")
		}
		start = v.firstCommitted
		p.Notes = append(p.Notes, name+" is untracked, so it is first committed whole, as it is now")
	}
	if file.arranged, err = op.arrange(start); err != nil {
		return err
	}
	if file.result, err = op.change(file.arranged); err != nil {
		return err
	}
	if _, _, err := op.stagedAndDiskAfter(v, file.result); err != nil {
		return err
	}
	removed, added := textdiff.Changed(file.arranged, file.result)
	p.Digest = event.SourceID(p.Digest, name, strings.Join(removed, "\n"), strings.Join(added, "\n"))
	p.Diff += textdiff.Unified(op.Path, file.arranged, file.result)
	p.files = append(p.files, file)
	return nil
}
