package legacy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/strutil"
)

// Preference is one thing that the user wants.
type Preference struct{ Key, Value string }

// preferences reads a file that has no schema: each agent made up its own.
func (r Reader) preferences(text string, c *Contents) {
	value, _, err := decode(repairJSON(text))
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
	const longestList = 300
	switch value := value.(type) {
	case map[string]any:
		if names, said := statement(value); said != nil {
			c.addPreferences(slices.Compact(slices.Concat(path, names)), said)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			word := normaliseKey(key)
			describesFile := strings.IndexAny(key, "_$") == 0 || strutil.HasWord("version schemaversion meta metadata", word)
			switch {
			case isBookkeeping(word), len(path) == 0 && describesFile:
			case len(path) == 0 && strutil.HasWord("preferences userpreferences prefs", word):
				c.addPreferences(nil, value[key])
			default:
				c.addPreferences(append(slices.Clip(path), key), value[key])
			}
		}
	case []any:
		isNested := func(one any) bool {
			_, is := one.(map[string]any)
			return is
		}
		joined := strings.Join(textsOf(value), "; ")
		if len(path) > 0 && len([]rune(joined)) <= longestList && !slices.ContainsFunc(value, isNested) {
			c.addPreferences(path, joined)
			return
		}
		for _, one := range value {
			c.addPreferences(path, one)
		}
	default:
		c.addPreference(strings.Join(path, "."), textOf(value))
	}
}

// statement reads an object that is one preference with its name and its provenance, such as {"key", "value", "source"}.
func statement(fields map[string]any) (names []string, said any) {
	r := &row{fields: fields, read: map[string]bool{}}
	names = textsOf([]any{r.value("domain", "category"), r.value("key", "name", "topic", "id")})
	if said = r.value("value", "preference"); said != nil {
		return names, said
	}
	// These may as well be the subjects of preferences, as in {"text": "plain", "length": "short"}.
	said = r.value("text", "content", "rule")
	for key := range fields {
		if word := normaliseKey(key); !r.read[key] && !isBookkeeping(word) &&
			!strutil.HasWord("id source confidence reason date count priority", word) {
			return nil, nil
		}
	}
	return names, said
}

func normaliseKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

func isBookkeeping(word string) bool {
	return strutil.HasWord("updated updatedat lastupdated lastupdate lastmodified created createdat timestamp", word)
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
