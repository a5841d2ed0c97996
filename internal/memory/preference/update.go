package preference

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/guidance"
	"hone/internal/store/history"
	"hone/internal/text/sanitize"
)

// Limits, in characters. Hosts load only 4,000 of USER.md.
const (
	maxKey    = 64
	maxValue  = 500
	maxPerson = 128
)

// Request is a value for a key.
type Request struct {
	Key, Value string
	// Person is whose preference it is; "" for whoever runs hone.
	Person string
	// Origin and Motivation default to those of a request by the user.
	Origin     entry.Origin
	Motivation string
	Evidence   []string
	// Via is how the user asked; "" for a command with no terminal.
	Via change.Via
}

// Update is what setting or unsetting a preference did.
type Update struct {
	review.Outcome
	Key      string `json:"key"`
	Value    string `json:"value"`
	Person   string `json:"person"`
	Previous string `json:"previous,omitempty"`
	// Unchanged means that the key had this value already, so nothing was committed.
	Unchanged bool `json:"unchanged,omitempty"`
}

// Set commits a value in place of the one that the key had.
func Set(tx *review.Tx, request Request) (Update, error) {
	setting, err := settingFor(tx.View, request)
	if err != nil {
		return Update{}, err
	}
	old := inForce(tx.View, setting)
	if s, same := hasValue(old, setting); same {
		outcome := review.Outcome{ChangeView: review.ViewChange(s), Proposal: s.ID, Notes: []string{}}
		return Update{Outcome: outcome, Key: setting.Key, Value: setting.Value, Person: s.Setting.Person, Unchanged: true}, nil
	}
	return commit(tx, setting, request, old)
}

// Unset commits the removal of a preference.
func Unset(tx *review.Tx, request Request) (Update, error) {
	key := request.Key
	setting := settingOf(tx.View, key, sanitize.Line(request.Person))
	old := slices.DeleteFunc(inForce(tx.View, setting), isRemoval)
	if len(old) == 0 {
		if other, err := Get(tx.View, key, ""); err == nil {
			return Update{}, problem.Refused("%s is a preference of %s", other.Key, other.Person).Next("name them with --person")
		}
		return Update{}, notFound(key)
	}
	setting.Key = old[0].Setting.Key
	return commit(tx, setting, Request{Motivation: "Unset on request.", Via: request.Via}, old)
}

// Propose opens a proposal for a value that was inferred or imported. It opens none, and says why, if the value is in
// force or waiting, or was decided before and has no new evidence.
func Propose(tx *review.Tx, request Request) (record *change.Record, skipReason string, err error) {
	setting, err := settingFor(tx.View, request)
	if err != nil {
		return nil, "", err
	}
	old := inForce(tx.View, setting)
	if _, same := hasValue(old, setting); same {
		return nil, change.User + " says it already", nil
	}
	for _, earlier := range tx.Records {
		if earlier.Setting == nil || !earlier.Setting.Rivals(setting) || earlier.Setting.Value != setting.Value {
			continue
		}
		isNew := func(id string) bool { return !slices.Contains(earlier.Evidence, id) }
		if earlier.Open() && tx.ViewProposal(earlier).Stale == "" {
			return nil, "proposal " + tx.Name(earlier) + " is waiting for review", nil
		}
		if (earlier.Rejected != nil || earlier.Applied != nil) && !slices.ContainsFunc(request.Evidence, isNew) {
			return nil, "it was decided already, as " + tx.Name(earlier), nil
		}
	}
	p, err := draft(tx.View, setting, request, old)
	if err != nil {
		return nil, "", err
	}
	p.Trigger = change.Inference
	if request.Origin == entry.FromImport {
		p.Trigger = change.Import
	}
	record, err = tx.Submit(p, withdrawals(tx.View, p)...)
	return record, "", withHint(err)
}

func hasValue(old []history.ChangeState, setting *change.Setting) (history.ChangeState, bool) {
	values := slices.DeleteFunc(slices.Clone(old), isRemoval)
	if len(values) != 1 {
		return history.ChangeState{}, false
	}
	return values[0], review.ValueOf(values[0]) == setting.Value
}

func settingFor(view *review.View, request Request) (*change.Setting, error) {
	key := sanitize.Line(request.Key)
	value := sanitize.Line(strings.ToValidUTF8(request.Value, "\ufffd"))
	invalidInKey := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" _-./", r)
	}
	switch {
	case change.FoldKey(key) == "" || strings.ContainsFunc(key, invalidInKey) || utf8.RuneCountInString(key) > maxKey:
		return nil, problem.Usage("%.70q cannot be a key", request.Key).
			Next("use up to %d letters, digits, spaces and _ - . /, as in package_manager", maxKey)
	case value == "":
		return nil, problem.Usage("the value is empty").Next("to remove a preference, run `hone pref unset %s`", key)
	case utf8.RuneCountInString(value) > maxValue || utf8.RuneCountInString(request.Person) > maxPerson:
		return nil, problem.Refused("the value is over %d characters, or the name over %d", maxValue, maxPerson).
			Next("shorten it: the agent reads it on every turn")
	}
	if found := view.W.Secrets.Find(request.Person + "\n" + key + ": " + value); len(found) > 0 {
		return nil, problem.Refused("the value looks like a secret (%s), which must not be committed", found[0].Kind).
			Next("name the place that holds it instead, or add it to secrets.exceptions")
	}
	setting := settingOf(view, key, sanitize.Line(request.Person))
	setting.Value = value
	// A key keeps its first spelling, so that the mirror has it once.
	settings := view.Settings()
	if at := slices.IndexFunc(settings, func(s history.ChangeState) bool { return hasKey(s, key) }); at >= 0 {
		setting.Key = settings[at].Setting.Key
	}
	return setting, nil
}

func draft(view *review.View, setting *change.Setting, request Request, old []history.ChangeState) (*change.Proposal, error) {
	if err := view.W.Clean(&request.Motivation); err != nil {
		return nil, err
	}
	p := &change.Proposal{
		Kind:       change.Preference,
		Trigger:    change.Requested,
		Target:     change.User,
		Setting:    setting,
		Impact:     change.Medium,
		Origin:     cmp.Or(request.Origin, entry.FromUser),
		Motivation: cmp.Or(request.Motivation, "Set on request."),
		Evidence:   request.Evidence,
		Text:       sanitize.Rule(setting.Line()),
		Warnings:   slices.Concat(sanitize.Flags(setting.Value), sanitize.Rewording(setting.Line())),
	}
	if setting.Value == "" {
		p.Text = "Unset " + setting.Key
	}
	// Two machines must not agree on the id: each update has its own time, and the later one wins.
	p.ID = view.Records.UnusedID(view.W.Config.Ledger+event.RandomID(), *p)
	if setting.Value != "" {
		path, err := view.W.Editor.Resolve(p.Target)
		if err != nil {
			return nil, err
		}
		p.Edits = []change.Edit{{Path: path, Slots: []slot.Edit{{ID: p.ID, To: change.Bullet(p.Text)}}}}
		noteDisplaced(view, p)
		p.Warnings = append(p.Warnings, sameMatterWarnings(view, setting)...)
	}
	for _, s := range old {
		path, _, isRule := s.Rule()
		if !isRule {
			p.Replaces = cmp.Or(p.Replaces, s.ID)
			continue
		}
		at := slices.IndexFunc(p.Edits, func(edit change.Edit) bool { return edit.Path == path })
		if at < 0 {
			at = len(p.Edits)
			p.Edits = append(p.Edits, change.Edit{Path: path})
		}
		p.Replaces = s.ID
		p.Edits[at].Slots = append(p.Edits[at].Slots, slot.Edit{ID: s.ID, From: s.Body})
	}
	return p, nil
}

// noteDisplaced saves in the proposal a value that another tool wrote under the key in memory/preferences.json, so
// that a revert can restore it.
func noteDisplaced(view *review.View, p *change.Proposal) {
	mirror, _, err := view.ReadMirror()
	if err != nil {
		return // Writing the mirror reports it.
	}
	key := p.Setting.Key
	held := mirror.Get(key)
	owned := slices.ContainsFunc(current(view), func(s history.ChangeState) bool { return s.Setting.Key == key })
	switch {
	case review.IsNested(held):
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("%s holds an object or a list under %q, which stays, so this value is not mirrored", review.Mirror, key))
	case held != nil && !owned && len(view.W.Secrets.Find(key+": "+string(held))) == 0:
		p.Setting.Displaced = slices.Clone(held)
	}
}

func withdrawals(view *review.View, p *change.Proposal) (events []event.Event) {
	for _, open := range view.Waiting() {
		if open.Setting != nil && open.Setting.Rivals(p.Setting) {
			events = append(events, review.Withdrawal(open.ID, p.ID+" takes its place"))
		}
	}
	return events
}

func commit(tx *review.Tx, setting *change.Setting, request Request, old []history.ChangeState) (Update, error) {
	p, err := draft(tx.View, setting, request, old)
	if err != nil {
		return Update{}, err
	}
	via := cmp.Or(request.Via, change.ByCommand)
	if refusal := tx.MayApprove(via); refusal != nil {
		record, err := tx.Submit(p, withdrawals(tx.View, p)...)
		if err != nil {
			return Update{}, withHint(err)
		}
		return Update{}, problem.Refused("%w, so this waits as proposal %s", refusal, tx.Name(record)).
			Next("%s", problem.HintOf(refusal))
	}
	update := Update{Key: setting.Key, Value: setting.Value, Person: setting.Person}
	for _, s := range old {
		update.Previous = cmp.Or(review.ValueOf(s), update.Previous)
	}
	update.Outcome, err = tx.CommitOrder(p, via, withdrawals(tx.View, p)...)
	update.Notes = append(update.Notes, p.Warnings...)
	return update, withHint(err)
}

func withHint(err error) error {
	if errors.Is(err, guidance.ErrOverBudget) {
		return problem.Refused("%w", err).Next("shorten the value or %s, or make room with `hone pref unset`", change.User)
	}
	return err
}
