package legacy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hone/internal/entry"
)

// Preference is one thing that the user wants.
type Preference struct{ Key, Value string }

// preferences reads a file that has no schema: each agent made up its own.
func (r Reader) preferences(text string, c *Contents) {
	value, _, err := decode(text)
	if err != nil {
		value, _, err = decode(strayComma().ReplaceAllString(text, "$1$2"))
	}
	if err != nil {
		c.fail(0, "not JSON: %v", err)
		return
	}
	c.addPreferences(nil, r.redacted("", value))
	if len(c.Preferences) == 0 {
		c.skip(0, "it holds no preference")
	}
}

// addPreferences names each value by the keys that lead to it.
func (c *Contents) addPreferences(path []string, value any) {
	switch value := value.(type) {
	case map[string]any:
		r := &row{fields: value, read: map[string]bool{}}
		if said := r.value("value", "preference", "text", "content", "rule"); said != nil && (len(path) > 0 || r.text("key", "name") != "") {
			if name := r.text("key", "name", "topic", "category", "id"); name != "" && (len(path) == 0 || path[len(path)-1] != name) {
				path = append(slices.Clip(path), name)
			}
			c.addPreferences(path, said)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch word := strings.ToLower(strings.ReplaceAll(key, "_", "")); {
			case isBookkeeping(word, len(path) == 0):
			case len(path) == 0 && slices.Contains([]string{"preferences", "userpreferences", "prefs"}, word):
				c.addPreferences(nil, value[key])
			default:
				c.addPreferences(append(slices.Clip(path), key), value[key])
			}
		}
	case []any:
		isNested := func(one any) bool { _, is := one.(map[string]any); return is }
		if len(path) > 0 && !slices.ContainsFunc(value, isNested) {
			c.addPreferences(path, strings.Join(textsOf(value), "; "))
			return
		}
		for _, one := range value {
			if fields, isObject := one.(map[string]any); isObject && len(path) == 0 {
				r := &row{fields: fields, read: map[string]bool{}}
				if said := r.text("value", "preference", "text", "content", "rule"); said != "" {
					c.addPreference(r.text("key", "name", "topic", "category", "id"), said)
					continue
				}
			}
			c.addPreferences(path, one)
		}
	default:
		c.addPreference(strings.Join(path, "."), textOf(value))
	}
}

func isBookkeeping(word string, atTop bool) bool {
	return slices.Contains([]string{"updated", "updatedat", "lastupdated", "lastupdate", "lastmodified", "created", "createdat", "timestamp"}, word) ||
		atTop && slices.Contains([]string{"version", "schemaversion", "$schema", "meta", "metadata", "comment"}, word)
}

// addPreference makes up a key from the value where there is none, or where it is taken.
func (c *Contents) addPreference(key, value string) {
	if value == "" || slices.Contains(c.Preferences, Preference{key, value}) {
		return
	}
	if key == "" || slices.ContainsFunc(c.Preferences, func(p Preference) bool { return p.Key == key }) {
		key = cmp.Or(key, "note") + "-" + strings.ToLower(entry.Code(value, 4))
	}
	c.Preferences = append(c.Preferences, Preference{key, value})
}
