package pattern

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/session"
)

// Pattern is the entries that are the same lesson.
type Pattern struct {
	ID      string
	Entries []*entry.Record // oldest first
	// Sessions holds the session of each entry, by the id of its event.
	Sessions map[string]session.Session
}

// Threshold says when a pattern is ready.
type Threshold struct {
	Occurrences, Sessions int
	Window                time.Duration
	// FreshSince keeps a burst that ended long ago from counting.
	FreshSince time.Time
}

// Join treats several patterns as one, under the first one's id.
func Join(patterns []Pattern) Pattern {
	all := Pattern{Sessions: map[string]session.Session{}}
	for _, p := range patterns {
		all.ID = cmp.Or(all.ID, p.ID)
		all.Entries = append(all.Entries, p.Entries...)
		maps.Copy(all.Sessions, p.Sessions)
	}
	slices.SortStableFunc(all.Entries, func(a, b *entry.Record) int { return a.At.Compare(b.At) })
	return all
}

// Where returns the pattern with only the entries that pass a test.
func (p Pattern) Where(test func(*entry.Record) bool) Pattern {
	p.Entries = slices.DeleteFunc(slices.Clone(p.Entries), func(r *entry.Record) bool { return !test(r) })
	return p
}

// Plain returns the entries without their history.
func (p Pattern) Plain() []*entry.Entry {
	entries := make([]*entry.Entry, len(p.Entries))
	for i, record := range p.Entries {
		entries[i] = &record.Entry
	}
	return entries
}

// IDs returns the entries' ids.
func (p Pattern) IDs() []string {
	ids := make([]string, len(p.Entries))
	for i, record := range p.Entries {
		ids[i] = record.ID
	}
	return ids
}

// Latest is the newest entry.
func (p Pattern) Latest() *entry.Record { return p.Entries[len(p.Entries)-1] }

// Count is the number of occurrences, which an imported entry may put above one.
func (p Pattern) Count() (count int) {
	for _, record := range p.Entries {
		count += record.Occurrences()
	}
	return count
}

// SessionCount is the number of sessions that the pattern occurred in.
func (p Pattern) SessionCount() int {
	sessions := map[string]bool{}
	for _, o := range p.occurrences() {
		sessions[o.session] = true
	}
	return len(sessions)
}

// Projects lists the projects that the pattern occurred in; "" stands for none.
func (p Pattern) Projects() (projects []string) {
	for _, record := range p.Entries {
		projects = append(projects, record.Project)
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

// Scope is the one project that the lesson was learned in, or "" if it is global.
func (p Pattern) Scope() string {
	if named := slices.DeleteFunc(p.Projects(), func(name string) bool { return name == "" }); len(named) == 1 {
		return named[0]
	}
	return ""
}

// Priority is the highest priority of any entry.
func (p Pattern) Priority() entry.Priority {
	rank := 0
	for _, record := range p.Entries {
		rank = max(rank, record.Priority.Rank())
	}
	return entry.Priorities[rank]
}

// Security reports whether any entry is filed as a matter of security.
func (p Pattern) Security() bool {
	return slices.ContainsFunc(p.Entries, func(r *entry.Record) bool {
		filed := strings.ToLower(strings.Join(append([]string{r.Area, r.PatternKey}, r.Tags...), " "))
		return strings.Contains(filed, "security") || strings.Contains(filed, "harden") || strings.Contains(filed, "安全")
	})
}

type occurrence struct {
	at, fresh time.Time
	session   string
	count     int
}

// occurrences spreads an entry with a recurrence count over its first and last dates.
func (p Pattern) occurrences() (all []occurrence) {
	for _, record := range p.Entries {
		first := occurrence{record.At, record.FreshAt(), p.Sessions[record.Event].Key, record.Occurrences()}
		if first.count > 1 && !record.FirstSeen.IsZero() && record.FirstSeen.Before(first.at) {
			first.at = record.FirstSeen
		}
		last := record.LastOccurred()
		if day := session.Stream("", last); first.count > 1 && day != session.Stream("", first.at) {
			all = append(all, occurrence{last, first.fresh, day, first.count - 1})
			first.count = 1
		}
		all = append(all, first)
	}
	slices.SortStableFunc(all, func(a, b occurrence) int { return a.at.Compare(b.at) })
	return all
}

// Ready reports whether enough occurrences, in enough sessions, fell within one window.
// Failures that went away with nothing to learn do not count.
func (p Pattern) Ready(threshold Threshold) bool {
	all := p.Where(func(r *entry.Record) bool { return !r.Incidental() }).occurrences()
	sessions := map[string]int{}
	count := 0
	start := 0
	for _, o := range all {
		sessions[o.session]++
		count += o.count
		for ; o.at.Sub(all[start].at) > threshold.Window; start++ {
			count -= all[start].count
			sessions[all[start].session]--
			if sessions[all[start].session] == 0 {
				delete(sessions, all[start].session)
			}
		}
		if count >= threshold.Occurrences && len(sessions) >= threshold.Sessions && !o.fresh.Before(threshold.FreshSince) {
			return true
		}
	}
	return false
}
