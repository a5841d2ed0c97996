package legacy

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/external/learnings"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/text/jsonedit"
	"hone/internal/text/textfile"
)

// row is a JSON object with its secrets redacted. It notes which keys were read, so that the others can be kept.
type row struct {
	line     int
	fields   map[string]any
	read     map[string]bool
	zone     *time.Location
	contents *Contents
}

func (r Reader) rows(items []item, contents *Contents) (rows []*row) {
	for _, one := range items {
		fields, isObject := r.redacted("", one.value).(map[string]any)
		if !isObject {
			contents.fail(one.line, "not a JSON object")
			continue
		}
		rows = append(rows, &row{one.line, fields, map[string]bool{}, r.Zone, contents})
	}
	return rows
}

// redacted shows the scanner each text with its key, which may be all that marks it as a secret.
func (r Reader) redacted(key string, value any) any {
	switch value := value.(type) {
	case string:
		if value == "" {
			return value
		}
		if text, labelled := strings.CutPrefix(r.Redact(key+": "+value), key+": "); labelled {
			return text
		}
		return r.Redact(value)
	case []any:
		for i := range value {
			value[i] = r.redacted(key, value[i])
		}
	case map[string]any:
		for name := range value {
			value[name] = r.redacted(name, value[name])
		}
	}
	return value
}

func compact(value any) string {
	text, _ := jsonedit.Encode(value, "") // It was decoded from JSON.
	return string(text)
}

func textOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return strings.TrimSpace(value)
	case []any:
		return strings.Join(textsOf(value), "\n")
	case map[string]any:
		if len(value) == 0 {
			return ""
		}
	}
	return compact(value)
}

func textsOf(values []any) (texts []string) {
	for _, value := range values {
		if text := textOf(value); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// value returns what the first of the keys that says anything holds.
func (r *row) value(keys ...string) any {
	for _, key := range keys {
		if value := r.fields[key]; textOf(value) != "" {
			r.read[key] = true
			return value
		}
	}
	return nil
}

// ignore marks a key as read, so that it is not kept.
func (r *row) ignore(key string) { r.read[key] = true }

func (r *row) text(keys ...string) string { return textOf(r.value(keys...)) }

func (r *row) flag(key string) bool { return strings.EqualFold(r.text(key), "true") }

func (r *row) list(keys ...string) []string {
	value := r.value(keys...)
	values, isList := value.([]any)
	if !isList {
		for part := range strings.SplitSeq(textOf(value), ",") {
			values = append(values, part)
		}
	}
	return textsOf(values)
}

func (r *row) count(key string) int {
	text := r.text(key)
	number, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if inRange := number >= 0 && number < 1e9; err != nil || !inRange {
		r.contents.warn(r.line, "%s is %.40q, which is not a count; it was ignored", key, text)
		return 0
	}
	return int(number)
}

func (r *row) child(key string) *row {
	fields, _ := r.fields[key].(map[string]any)
	return &row{r.line, fields, map[string]bool{}, r.zone, r.contents}
}

func (r *row) time(keys ...string) time.Time { return r.parseTime(r.text(keys...)) }

func (r *row) parseTime(text string) time.Time {
	// A number is seconds or milliseconds since 1970, from 2001 on.
	const (
		firstSecond = 1e9
		firstMilli  = 1e12
		lastMilli   = 4e12
	)
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= firstSecond && number < lastMilli {
		if number < firstMilli {
			number *= 1000
		}
		return time.UnixMilli(int64(number)).In(r.zone)
	}
	at, ok := textfile.ParseTime(text)
	if !ok || at.Year() < 1970 {
		if text != "" {
			r.contents.warn(r.line, "cannot tell the date %.40q; write it as YYYY-MM-DD", text)
		}
		return time.Time{}
	}
	// A time has no zone of its own if it still parses with one added.
	zoneless := len(text) <= len(time.DateOnly)
	if _, takesZone := textfile.ParseTime(text + " +01:00"); takesZone || zoneless {
		return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), r.zone)
	}
	return at
}

// key identifies a row. Rows of one file that agree in every part are told apart by their count.
func (c *Contents) key(parts ...string) string {
	if c.keys == nil {
		c.keys = map[string]int{}
	}
	key := event.SourceID(parts...)
	c.keys[key]++
	return event.SourceID(key, strconv.Itoa(c.keys[key]))
}

// add completes an entry with the fields that every system names alike, and keeps the keys that were not read.
func (r *row) add(e entry.Entry, identity ...string) {
	if e.Text == "" {
		r.contents.fail(r.line, "a row with no text")
		return
	}
	e.Origin = entry.FromImport
	e.Imported = &entry.Imported{Line: r.line, Raw: compact(r.fields), Key: r.contents.key(identity...), Status: r.text("status")}
	e.At = cmp.Or(e.At, e.FirstSeen, e.LastSeen)
	e.Imported.Undated = e.At.IsZero()
	e.Tags = append(e.Tags, r.list("tags")...)
	e.Files = append(e.Files, r.list("related_files", "files")...)
	e.Area = cmp.Or(e.Area, r.text("area"))
	e.Source = cmp.Or(e.Source, r.text("source"))
	e.PatternKey = r.text("pattern_key")
	e.SeeAlso = r.list("see_also")
	e.Priority = r.priority()
	e.Status = r.status()
	e.Imported.Extra = r.unread()
	r.contents.Entries = append(r.contents.Entries, e)
}

// priority leaves a word that it does not know unread, so that it is kept.
func (r *row) priority() entry.Priority {
	priority := learnings.PriorityOf(r.text("priority", "severity"))
	r.read["priority"] = priority != ""
	return cmp.Or(priority, entry.Medium)
}

func (r *row) status() entry.Status {
	written := r.text("status")
	switch written {
	case "", "watch":
		return entry.Pending
	case Reverted, GivenUp:
		return entry.WontFix
	}
	status := learnings.StatusOf(written)
	if status == entry.Unknown {
		r.contents.warn(r.line, "status %.40q is not one that hone knows; it was read as unknown", written)
	}
	return status
}

func (r *row) unread() (fields []entry.Field) {
	for _, key := range slices.Sorted(maps.Keys(r.fields)) {
		if value := textOf(r.fields[key]); value != "" && !r.read[key] {
			fields = append(fields, entry.Field{Name: key, Value: strings.ReplaceAll(value, "\n", ", ")})
		}
	}
	return fields
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(first)
}

// KindOf reads the first word that names a kind of entry. With none, it is a learning.
func KindOf(words ...string) entry.Kind {
	for _, word := range words {
		switch kind, _ := problem.Choose("kind", word, append([]entry.Kind{"feature_request", "feat"}, entry.Kinds...)); kind {
		case "", entry.Learning:
		case "feature_request", "feat":
			return entry.Feature
		default:
			return kind
		}
	}
	return entry.Learning
}
