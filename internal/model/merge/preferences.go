package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"hone/internal/text/jsonedit"
)

// PreferencesMirror is the file whose keys are merged one by one.
const PreferencesMirror = "memory/preferences.json"

// mergeObjects merges JSON objects key by key, in the layout of ours.
func (f File) mergeObjects() (merged []byte, ok bool) {
	base, baseErr := jsonedit.Parse(f.Base)
	ours, ourErr := jsonedit.Parse(f.Ours)
	theirs, theirErr := jsonedit.Parse(f.Theirs)
	if errors.Join(baseErr, ourErr, theirErr) != nil {
		return nil, false
	}
	for _, key := range slices.Concat(theirs.Keys(), base.Keys()) {
		was := base.Get(key)
		our := ours.Get(key)
		their := theirs.Get(key)
		switch {
		case sameValue(their, was), sameValue(their, our):
		case sameValue(our, was), f.Keep == Theirs:
			if ours.Set(key, their) != nil {
				return nil, false
			}
		case f.Keep == "" && !f.Uncommitted && (f.Derived == nil || !f.Derived(key)):
			return nil, false
		}
	}
	return ours.Bytes(), true
}

func sameValue(a, b json.RawMessage) bool {
	var first, second bytes.Buffer
	if json.Compact(&first, a) != nil || json.Compact(&second, b) != nil {
		return bytes.Equal(a, b)
	}
	return first.String() == second.String()
}
