package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hone/internal/store/history"
	"hone/internal/text/jsonedit"
	"hone/internal/text/textfile"
)

// Mirror is the file that repeats the preferences in force for other programs.
// It is derived, and in no change commit: there it would make reverts conflict.
const Mirror = "memory/preferences.json"

// Settings returns the changes to preferences that this branch has had, oldest first.
func (v *View) Settings() []history.ChangeState {
	settings := slices.DeleteFunc(slices.Clone(v.Changes), func(s history.ChangeState) bool { return s.Setting == nil || s.Status == history.Absent })
	slices.SortStableFunc(settings, func(a, b history.ChangeState) int {
		return cmp.Or(a.Applied.Committed.Compare(b.Applied.Committed), cmp.Compare(a.Applied.Counter, b.Applied.Counter))
	})
	return settings
}

// ValueOf is a preference's value, as it reads after any edit by hand.
func ValueOf(s history.ChangeState) string {
	if s.Edited {
		return s.Setting.ValueIn(s.Body)
	}
	return s.Setting.Value
}

// ReadMirror returns the mirror as it is on disk, and its path.
func (v *View) ReadMirror() (mirror *jsonedit.Object, name string, err error) {
	if name, err = v.W.Editor.Resolve(Mirror); err != nil {
		return nil, "", err
	}
	content, err := v.W.Editor.OnDisk(name)
	if err != nil {
		return nil, "", err
	}
	if bytes.IndexByte(content, 0) >= 0 {
		content = []byte(textfile.Decode(content)) // UTF-16
	}
	mirror, err = jsonedit.Parse(content)
	return mirror, name, err
}

// Mirrored brings the text of a mirror level with the preferences in force. Other keys stay as they are.
func (v *View) Mirrored(mirror *jsonedit.Object) error {
	latest := map[string]history.ChangeState{}
	written := map[string][]string{}
	displaced := map[string]json.RawMessage{}
	var keys []string
	for _, s := range v.Changes {
		if s.Setting == nil {
			continue
		}
		key := s.Setting.Key
		if written[key] == nil {
			keys = append(keys, key)
		}
		written[key] = append(written[key], s.Setting.Value, ValueOf(s))
		if s.Setting.Displaced != nil {
			displaced[key] = s.Setting.Displaced
		}
	}
	for _, s := range v.Settings() {
		// Among several people, a value outranks someone else's removal.
		if s.Status == history.Active && (s.Setting.Value != "" || latest[s.Setting.Key].Record == nil) {
			latest[s.Setting.Key] = s
		}
	}
	for _, key := range keys {
		held := mirror.Get(key)
		s := latest[key]
		var value json.RawMessage
		switch {
		case IsNested(held):
			continue
		case s.Record != nil && s.Setting.Value != "":
			value = jsonedit.Quote(ValueOf(s))
			if held != nil && scalarText(held) == ValueOf(s) {
				continue
			}
		case held == nil || scalarText(held) == "" || !slices.Contains(written[key], scalarText(held)):
			continue // Someone else has used the key since.
		case s.Record == nil:
			value = displaced[key]
		}
		if err := mirror.Set(key, value); err != nil {
			return err
		}
	}
	return nil
}

// MirrorIsDerived reports whether the mirror on disk holds nothing but the preferences that are committed already.
func (v *View) MirrorIsDerived() bool {
	onDisk, _, err := v.ReadMirror()
	if err != nil {
		return false
	}
	derived, err := jsonedit.Parse(nil)
	if err != nil || v.Mirrored(derived) != nil {
		return false
	}
	var held, expected map[string]string
	return json.Unmarshal(onDisk.Bytes(), &held) == nil && json.Unmarshal(derived.Bytes(), &expected) == nil && maps.Equal(held, expected)
}

// IsNested reports whether a JSON value is an object or an array, which no preference may overwrite.
func IsNested(value json.RawMessage) bool {
	return len(value) > 0 && (value[0] == '{' || value[0] == '[')
}

func scalarText(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // A number or a boolean stays as it is spelled.
	return text
}

// staleMirror returns the mirror's name and new content, or no content if it is up to date.
func (v *View) staleMirror() (name string, content []byte, err error) {
	if !slices.ContainsFunc(v.Changes, func(s history.ChangeState) bool { return s.Setting != nil }) {
		return "", nil, nil
	}
	mirror, name, err := v.ReadMirror()
	if err != nil {
		return "", nil, err
	}
	before := mirror.Bytes()
	if err := v.Mirrored(mirror); err != nil || bytes.Equal(before, mirror.Bytes()) {
		return "", nil, err
	}
	return name, mirror.Bytes(), nil
}

func (v *View) mirrorBehind() bool {
	_, content, _ := v.staleMirror()
	return content != nil
}

func (tx *Tx) syncMirror() error {
	name, content, err := tx.staleMirror()
	if err != nil {
		return fmt.Errorf("%s was left as it is: %w", Mirror, err)
	}
	if content == nil {
		return nil
	}
	path := filepath.Join(tx.W.Dir, filepath.FromSlash(name))
	mode := os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return tx.W.Repo.Replace(path, content, mode)
}
