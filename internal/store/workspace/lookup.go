package workspace

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/problem"
)

const matchesListed = 6

// Ambiguous is the error for an id that fits several things.
func Ambiguous(given string, matches []string) error {
	if len(matches) > matchesListed-1 {
		matches = append(matches[:matchesListed-1:matchesListed-1], "and more")
	}
	return problem.Usage("%s is ambiguous: it fits %s", given, strings.Join(matches, ", ")).Next("give more of the id")
}

// Entry finds an entry by its id, a unique prefix of it, or an id it had before import.
func (w *Workspace) Entry(given string) (*entry.Record, error) {
	id := strings.ToUpper(strings.TrimSpace(given))
	if id == "" {
		return nil, problem.Usage("the id is empty").Next("see `hone list`")
	}
	matches, err := w.Index.EntriesWithID(id, matchesListed)
	if err != nil {
		return nil, err
	}
	if exact := slices.DeleteFunc(slices.Clone(matches), func(r *entry.Record) bool { return r.ID != id }); len(exact) > 0 {
		matches = exact
	} else if aliased, err := w.entriesOnceCalled(id); err != nil {
		return nil, err
	} else if len(aliased) > 0 {
		matches = aliased
	}
	switch len(matches) {
	case 0:
		// The id of its event tells an entry from another that two machines gave the same id.
		if record, err := w.Index.EntryAddedBy(given); record != nil || err != nil {
			return record, err
		}
		return nil, problem.Failed("there is no entry %s", given).Next("see `hone list`")
	case 1:
		return matches[0], nil
	}
	return nil, Ambiguous(given, pattern.Pattern{Entries: matches}.IDs())
}

func (w *Workspace) entriesOnceCalled(alias string) ([]*entry.Record, error) {
	imported, err := w.Index.Imported()
	return slices.DeleteFunc(imported, func(r *entry.Record) bool {
		return r.Forgotten || !slices.ContainsFunc(r.Aliases, func(old string) bool { return strings.EqualFold(old, alias) })
	}), err
}

// IsPatternID tells the id of a pattern from that of an entry.
func IsPatternID(given string) bool { return strings.HasPrefix(strings.ToUpper(given), pattern.Prefix) }

// Pattern finds a pattern by its id, or by that of one of its entries, which it then returns too.
func (w *Workspace) Pattern(given string) (found pattern.Pattern, named *entry.Record, err error) {
	var ids []string
	if IsPatternID(given) {
		ids, err = w.Index.PatternIDs(strings.ToUpper(given), 1)
	} else if named, err = w.Entry(given); err == nil {
		if named.Forgotten {
			return found, nil, problem.Refused("%s was forgotten", named.ID).Next("log it again if it still matters")
		}
		ids = []string{named.Pattern}
	}
	switch {
	case err != nil:
		return found, nil, err
	case len(ids) == 0:
		return found, nil, problem.Failed("there is no pattern %s", given).Next("see `hone patterns --all`")
	case len(ids) > 1:
		return found, nil, Ambiguous(given, ids)
	}
	patterns, err := w.Index.Patterns(ids[0])
	if len(patterns) == 0 {
		return found, nil, err
	}
	return patterns[0], named, err
}

// Patterns returns the patterns with at least so many occurrences, highest score first.
func (w *Workspace) Patterns(occurrences int) ([]pattern.Pattern, error) {
	ids, err := w.Index.PatternIDs("", occurrences)
	if err != nil {
		return nil, err
	}
	patterns, err := w.Index.Patterns(ids...)
	scores := make(map[string]int, len(patterns))
	for _, p := range patterns {
		scores[p.ID] = p.Score(w.Now)
	}
	slices.SortStableFunc(patterns, func(a, b pattern.Pattern) int { return scores[b.ID] - scores[a.ID] })
	return patterns, err
}

// PatternOf returns, as one, the patterns that now hold a decision's evidence.
func (w *Workspace) PatternOf(evidence []string) (all pattern.Pattern, err error) {
	ids, err := w.Index.PatternsHolding(evidence)
	if err != nil {
		return all, err
	}
	patterns, err := w.Index.Patterns(ids...)
	return pattern.Join(patterns), err
}

// Threshold is when a pattern counts as ready here and now.
func (w *Workspace) Threshold() pattern.Threshold {
	return pattern.Threshold{
		Occurrences: w.Config.Occurrences, Sessions: w.Config.Sessions,
		Window:     time.Duration(min(w.Config.WindowDays, 36500)) * 24 * time.Hour,
		FreshSince: w.Now.UTC().AddDate(0, 0, -w.Config.StaleDays),
	}
}
