package gitsync

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/memory/preference"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/fold"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/ledger"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
)

// otherWorkspace is another workspace, fetched into a scratch repository.
type otherWorkspace struct {
	name      string
	ledger    *ledger.Ledger
	manifest  ledger.Manifest
	tip, head gitrepo.Hash
}

// importInto adds the other workspace's entries as evidence and its guidance as proposals. Its runs, decisions and
// verdicts are left out: they are about another agent, and would skew what is measured here.
func (f *otherWorkspace) importInto(w *workspace.Workspace, result *Imported) error {
	var entries, decisions []event.Event
	err := f.ledger.Between("", f.tip, func(events []event.Event, damage []ledger.Damage) error {
		for _, line := range damage {
			result.Pass(line.Path, "a damaged line: "+line.Reason)
		}
		for _, e := range events {
			if e.Type.Family() == event.Entries {
				entries = append(entries, e)
			} else if e.IsDecision() {
				decisions = append(decisions, e)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := w.Write(func() error { return f.addEntries(w, fold.Entries(entries), result) }); err != nil {
		return err
	}
	return review.Update(w, func(tx *review.Tx) error { return f.propose(tx, fold.Changes(decisions), result) })
}

func (f *otherWorkspace) addEntries(w *workspace.Workspace, records []*entry.Record, result *Imported) error {
	var events []event.Event
	for _, record := range records {
		if record.Forgotten {
			continue
		}
		known, err := w.Index.Knows(record.Event)
		if err != nil {
			return err
		} else if known {
			result.Known++
			continue
		}
		taken := record.Entry
		// It was promoted to the other workspace's guidance, so here it is still open.
		if taken.Status == entry.Promoted {
			taken.Status = entry.Pending
			taken.PromotedTo = ""
		}
		taken.From = f.name
		id := taken.ID // hone made it, and a user's pattern may happen to fit it.
		if err := w.Clean(&taken); err != nil {
			result.Pass(record.ID, err.Error())
			continue
		}
		taken.ID = id
		// Keeping its event id stops a later sync or import from adding it twice.
		added := event.New(event.EntryAdded, "", entry.FromImport, taken)
		added.ID = record.Event
		added.By = w.Secrets.Redact(record.By)
		events = append(events, added)
		result.Added++
	}
	_, err := w.Append("Import another workspace's entries", events...)
	return err
}

func (f *otherWorkspace) read(name string) []byte {
	_, content, _ := f.ledger.Repo.ReadFile(f.head, path.Join(f.manifest.Workspace, name)) // What cannot be read is not in force.
	return content
}

// body is what a change's slot holds on their branch.
func (f *otherWorkspace) body(record *change.Record) string {
	name, _, isRule := record.Rule()
	if !isRule {
		return ""
	}
	file, err := slot.Parse(f.read(name))
	if err != nil {
		return ""
	}
	found, _ := file.Find(record.ID)
	return found.Body
}

func (f *otherWorkspace) propose(tx *review.Tx, records change.Records, result *Imported) error {
	if f.head == "" {
		result.Pass("guidance", f.name+" has no branch beside its ledger")
		return nil
	}
	changes := records.Where((*change.Record).IsChange)
	outdated := f.outdatedPreferences(changes)
	for _, applied := range changes {
		if later := outdated[applied.ID]; later != nil {
			result.Pass(applied.ID,
				sanitize.Line(applied.Setting.Name()+"'s "+applied.Setting.Key+" is left out for "+later.Setting.Name()+
					"'s, which is later"))
			continue
		}
		for _, record := range append(change.Records{applied}, applied.Parts...) {
			opened, skipReason, err := f.proposeChange(tx, record)
			switch {
			case err != nil && problem.ClassOf(err) == problem.Failure:
				return err
			case err != nil:
				result.Pass(record.ID, err.Error())
			case skipReason != "":
				result.Pass(record.ID, skipReason)
			case opened != nil:
				result.Proposed = append(result.Proposed, tx.ViewProposal(opened))
			}
		}
	}
	for _, name := range change.GuidanceFiles {
		own, _ := tx.W.Editor.OnDisk(name)
		if hasProseBeyond(f.read(name), own) {
			result.Pass(name, "its hand-written text is not imported")
		}
	}
	return nil
}

// outdatedPreferences maps the id of each preference to a later one with the same key. In the source several people
// may each have a value. Here all would belong to the importer, so only the latest is proposed.
func (f *otherWorkspace) outdatedPreferences(changes change.Records) map[string]*change.Record {
	inForce := changes.Where(func(r *change.Record) bool { return r.Setting != nil && f.body(r) != "" })
	slices.SortStableFunc(inForce, func(a, b *change.Record) int { return a.Applied.At.Compare(b.Applied.At) })
	latest := map[string]*change.Record{}
	outdated := map[string]*change.Record{}
	for _, record := range slices.Backward(inForce) {
		if key := change.FoldKey(record.Setting.Key); latest[key] == nil {
			latest[key] = record
		} else {
			outdated[record.ID] = latest[key]
		}
	}
	return outdated
}

func hasProseBeyond(theirs, ours []byte) bool {
	file, err := slot.Parse(theirs)
	if err != nil {
		return true
	}
	for _, line := range file.Prose() {
		if !strings.HasPrefix(line, "#") && !bytes.Contains(ours, []byte(line)) {
			return true
		}
	}
	return false
}

// proposeChange proposes a change of theirs if it is in force there.
func (f *otherWorkspace) proposeChange(tx *review.Tx, record *change.Record) (opened *change.Record, skipReason string, err error) {
	body := f.body(record)
	switch {
	case record.Kind == change.Skill:
		return f.proposeSkill(tx, record)
	case record.Kind == change.Guard && f.read(record.Target) != nil:
		return nil, "a guard is not imported; once its rule is here, `hone guard` proposes one", nil
	case body == "":
		return nil, "", nil
	case record.Setting != nil:
		return preference.Propose(tx, preference.Request{
			Key: record.Setting.Key, Value: record.Setting.ValueIn(body), Origin: entry.FromImport,
			Motivation: sanitize.Line("A preference of " + record.Setting.Name() + " in " + f.name + "."),
		})
	}
	rule := review.Foreign{Text: body, Target: record.Target, Project: record.Project, Package: record.Package, Source: f.name}
	if record.IsRule() {
		rule.Evidence = record.Evidence
	}
	return tx.Adopt(rule)
}

// proposeSkill proposes the files of a skill as they now read there, unless this workspace has one of that name.
func (f *otherWorkspace) proposeSkill(tx *review.Tx, record *change.Record) (opened *change.Record, skipReason string, err error) {
	if !slices.ContainsFunc(record.Edits, func(edit change.Edit) bool { return edit.Creates }) || f.read(record.Target) == nil {
		return nil, "", nil
	}
	p := &change.Proposal{
		Kind:       change.Skill,
		Trigger:    change.Import,
		Origin:     entry.FromImport,
		Target:     record.Target,
		Text:       sanitize.Line(record.Text),
		Impact:     change.Medium,
		Motivation: "In use in " + f.name + ".",
		Warnings:   []string{"someone else wrote it, so read every step and script"},
	}
	if err := tx.W.Clean(p); err != nil {
		return nil, "", err
	}
	if slices.ContainsFunc(tx.Records, func(r *change.Record) bool {
		return r.Kind == change.Skill && r.Target == p.Target && r.Withdrawn == nil
	}) {
		return nil, "a skill of that name was proposed already", nil
	}
	for _, edit := range record.Edits {
		content := f.read(edit.Path)
		if !isSkillFile(edit.Path) || path.Clean(edit.Path) != edit.Path {
			return nil, edit.Path + " is no file of a skill", nil
		} else if own, _ := tx.W.Editor.OnDisk(edit.Path); own != nil {
			return nil, edit.Path + " exists here", nil
		} else if content != nil {
			text := tx.W.Secrets.Redact(string(content))
			p.Warnings = append(p.Warnings, sanitize.Flags(text)...)
			p.Edits = append(p.Edits, change.Edit{Path: edit.Path, Creates: true, Hunks: textdiff.Hunks(nil, []byte(text))})
		}
	}
	p.ID = tx.Records.UnusedID(tx.W.Config.Ledger, *p)
	opened, err = tx.Submit(p)
	return opened, "", err
}
