// Package preference keeps what each person prefers as lines of USER.md, one commit for each update.
package preference

import (
	"cmp"
	"slices"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/gitrepo"
	"hone/internal/store/history"
)

// Preference is one value that a key has or had.
type Preference struct {
	Key string `json:"key"`
	// Value is empty where the key was unset.
	Value        string         `json:"value"`
	Person       string         `json:"person"`
	ID           string         `json:"id"`
	Commit       gitrepo.Hash   `json:"commit"`
	At           time.Time      `json:"at"`
	Status       history.Status `json:"status"`
	RevertCommit gitrepo.Hash   `json:"revert_commit,omitempty"`
}

func preferenceOf(s history.ChangeState) Preference {
	return Preference{
		Key: s.Setting.Key, Value: review.ValueOf(s), Person: s.Setting.Person, ID: s.ID,
		Commit: s.Commit, At: s.Applied.Committed, Status: s.Status, RevertCommit: s.Removal,
	}
}

// settingOf returns an empty setting for a key, in the name of a person, or of whoever runs hone.
func settingOf(view *review.View, key, person string) *change.Setting {
	switch {
	case person != "":
		return &change.Setting{Key: key, Person: person, Naming: change.ByName}
	case view.W.Author() == gitrepo.Hone:
		return &change.Setting{Key: key, Person: view.W.Person(), Naming: change.ByLogin}
	}
	return &change.Setting{Key: key, Person: view.W.Person(), Naming: change.ByIdentity}
}

// inForce returns the active changes for a setting's key and person, removals included, oldest first.
func inForce(view *review.View, setting *change.Setting) []history.ChangeState {
	return slices.DeleteFunc(view.Settings(), func(s history.ChangeState) bool {
		return s.Status != history.Active || !s.Setting.Rivals(setting)
	})
}

func hasKey(s history.ChangeState, key string) bool {
	return change.FoldKey(s.Setting.Key) == change.FoldKey(key)
}

func isRemoval(s history.ChangeState) bool { return s.Setting.Value == "" }

// current returns each person's values, oldest first. Where a merge has brought two, the later counts.
func current(view *review.View) (values []history.ChangeState) {
	for _, s := range view.Settings() {
		if s.Status == history.Active && !isRemoval(s) {
			values = append(slices.DeleteFunc(values, func(old history.ChangeState) bool {
				return old.Setting.Rivals(s.Setting)
			}), s)
		}
	}
	return values
}

// List returns the preferences in force, by key: one person's, or with no person, everyone's.
func List(view *review.View, person string) []Preference {
	list := []Preference{}
	asked := settingOf(view, "", person)
	for _, s := range current(view) {
		if person == "" || s.Setting.SamePerson(asked) {
			list = append(list, preferenceOf(s))
		}
	}
	slices.SortStableFunc(list, func(a, b Preference) int { return cmp.Compare(a.Key, b.Key) })
	return list
}

// Rules returns the rules in force in USER.md. They say what the user prefers too, but have no key.
func Rules(view *review.View) (rules []review.ChangeView) {
	for _, s := range view.Changes {
		if path, _, isRule := s.Rule(); isRule && path == change.User && s.Setting == nil && s.Status == history.Active {
			rules = append(rules, review.ViewChange(s))
		}
	}
	return rules
}

// Get returns a person's value for a key. With no person it is one's own, or else the latest that anyone set.
func Get(view *review.View, key, person string) (Preference, error) {
	asked := settingOf(view, key, person)
	values := slices.DeleteFunc(current(view), func(s history.ChangeState) bool { return !hasKey(s, key) })
	if at := slices.IndexFunc(values, func(s history.ChangeState) bool { return s.Setting.SamePerson(asked) }); at >= 0 {
		return preferenceOf(values[at]), nil
	}
	if person == "" && len(values) > 0 {
		return preferenceOf(values[len(values)-1]), nil
	}
	return Preference{}, notFound(key)
}

func notFound(key string) error {
	return problem.Failed("there is no preference %.70q", key).Next("see `hone pref list`")
}

// History returns every update to a key, or with no key to all, oldest first.
func History(view *review.View, key, person string) []Preference {
	updates := []Preference{}
	asked := settingOf(view, key, person)
	for _, s := range view.Settings() {
		if (key == "" || hasKey(s, key)) && (person == "" || s.Setting.SamePerson(asked)) {
			updates = append(updates, preferenceOf(s))
		}
	}
	return updates
}
