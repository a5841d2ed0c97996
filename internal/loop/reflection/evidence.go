// Package reflection is `hone reflect`: it boils history down to a brief for the user's model,
// checks the model's answer against the evidence, and opens a proposal for each lesson that passes.
package reflection

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/store/turns"
	"hone/internal/store/workspace"
)

// Kind is what a piece of evidence is.
type Kind string

// The kinds of evidence.
const (
	Turn    Kind = "turn"    // the user's words
	Failure Kind = "failure" // a call that failed
	Note    Kind = "note"    // what an agent logged, or an import brought
)

const (
	// maxEntries bounds memory. Only the newest entries can reach a brief.
	maxEntries = 20_000
	// An evidence id is a letter and so many characters of an event's id.
	idLength = 8
	// keyLength is how much of an event's id is kept to mark it as read.
	keyLength = 14
)

// occurrence is one typed turn or one entry.
type occurrence struct {
	// id names it in a brief, and key in the list of what was read.
	id, key string
	at      time.Time
	session session.Session
	text    string
	turn    *turns.Turn
	entry   *entry.Record
}

// group is the occurrences in one project that a brief shows as one item, oldest first.
type group struct {
	kind    Kind
	project string
	members []*occurrence
}

func (g *group) id() string { return g.members[0].id }

func (g *group) newest() *occurrence { return g.members[len(g.members)-1] }

func membersOf(groups ...*group) (members []*occurrence) {
	for _, g := range groups {
		members = append(members, g.members...)
	}
	return members
}

func keysOf(members []*occurrence) (keys []string) {
	for _, member := range members {
		keys = append(keys, member.key)
	}
	return keys
}

func countSessions(groups ...*group) int {
	seen := map[string]bool{}
	for _, member := range membersOf(groups...) {
		seen[member.session.Key] = true
	}
	return len(seen)
}

// evidence is all that a brief can show, and an answer can cite.
type evidence struct {
	// groups are in the order of their first occurrence.
	groups []*group
	// tooOld means that there are entries beyond maxEntries.
	tooOld bool
}

func loadEvidence(w *workspace.Workspace) (*evidence, error) {
	typed, err := w.Turns.All()
	if err != nil {
		return nil, err
	}
	records, err := w.Index.Newest("", "", 0, maxEntries+1)
	if err != nil {
		return nil, err
	}
	starts, err := w.Index.SessionStarts()
	if err != nil {
		return nil, err
	}
	all := &evidence{tooOld: len(records) > maxEntries}
	records = records[:min(len(records), maxEntries)]

	folders := map[string]*turnFolder{}
	isTurn := map[string]bool{}
	for i := range typed {
		turn := &typed[i]
		project := projectName(w, turn.Project)
		if folders[project] == nil {
			folders[project] = newTurnFolder(project)
		}
		member := &occurrence{
			id: "t" + prefix(turn.ID, idLength), key: prefix(turn.ID, keyLength),
			at: turn.At, session: starts.At(turn.Session, turn.At), text: turn.Text, turn: turn,
		}
		if g := folders[project].add(member); len(g.members) == 1 {
			all.groups = append(all.groups, g)
		}
		isTurn[session.EntryEvent(turn.ID)] = true
	}

	type patternInProject struct{ pattern, file, project string }
	byPattern := map[patternInProject]*group{}
	for _, record := range slices.Backward(records) {
		if isTurn[record.Event] || !canTeach(record) {
			continue
		}
		kind, letter := kindOf(record)
		place := patternInProject{letter + record.Pattern, fileOf(record), projectName(w, record.Project)}
		if byPattern[place] == nil {
			byPattern[place] = &group{kind: kind, project: place.project}
			all.groups = append(all.groups, byPattern[place])
		}
		byPattern[place].members = append(byPattern[place].members, &occurrence{
			id: letter + prefix(record.Event, idLength), key: prefix(record.Event, keyLength),
			at: record.At, session: starts.At(record.Session, record.At), text: textOf(record), entry: record,
		})
	}
	slices.SortStableFunc(all.groups, func(a, b *group) int { return a.members[0].at.Compare(b.members[0].at) })
	return all, nil
}

func prefix(id string, length int) string { return id[:min(len(id), length)] }

// projectName puts all the evidence of a project workspace in one project, whatever folder it came from.
func projectName(w *workspace.Workspace, recorded string) string {
	if w.Config.Kind == config.Project {
		return filepath.Base(w.Dir)
	}
	return recorded
}

// canTeach leaves out feature requests, what the user dismissed, and claims that are in doubt.
func canTeach(record *entry.Record) bool {
	return record.Kind != entry.Feature && !record.Dismissed() && record.Doubt() == ""
}

func kindOf(record *entry.Record) (kind Kind, letter string) {
	switch {
	case record.Kind == entry.Error:
		return Failure, "f"
	case record.Origin == entry.FromUser:
		return Turn, "u" // It was typed on another machine, or before turns were kept.
	}
	return Note, "n"
}

// fileOf names the file on which a tool failed. "File does not exist" is another lesson for each file.
func fileOf(record *entry.Record) string {
	if record.Tool == "" || !strings.HasPrefix(record.Context, "/") {
		return ""
	}
	return path.Base(record.Context)
}

func textOf(record *entry.Record) string {
	text := cmp.Or(record.Text, record.Title)
	if file := fileOf(record); !strings.Contains(text, file) {
		text += " (" + record.Tool + " of " + file + ")"
	}
	if record.Cause != "" {
		text += "\nCause: " + record.Cause
	}
	if record.Fix != "" && !record.Recovered() {
		text += "\nFix: " + record.Fix
	}
	if record.Details != "" {
		text += "\n" + record.Details
	}
	return text
}

// byID maps every id by which a group may be cited: that of any member, and the id of any of its entries.
func (e *evidence) byID() map[string]*group {
	groups := map[string]*group{}
	for _, g := range e.groups {
		for _, member := range g.members {
			groups[member.id] = g
			if member.entry != nil {
				groups[strings.ToLower(member.entry.ID)] = g
			}
		}
	}
	// Where two short ids collide, the one that a brief shows wins.
	for _, g := range e.groups {
		groups[g.id()] = g
	}
	return groups
}

// sessionsOfTurns returns the sessions in which the typed turns with some keys were said.
func (e *evidence) sessionsOfTurns(keys map[string]bool) (sessions []session.Session) {
	for _, member := range membersOf(e.groups...) {
		if member.turn != nil && keys[member.key] {
			sessions = append(sessions, member.session)
		}
	}
	return sessions
}
