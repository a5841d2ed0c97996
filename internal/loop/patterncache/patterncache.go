// Package patterncache asks one question of every pattern, and keeps each answer until something that it rests on
// changes: the pattern, a decision about it, the guidance, the settings, the date or a call that it works around.
// A cycle or a status then costs what changed since the last one, not what the ledger holds.
package patterncache

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/index/packed"
)

// Tags are a topic's own flags, by which its answers are counted and fetched. A topic may have seven.
type Tags uint

// guided marks an answer that depends on what the guidance says.
const guided Tags = 1 << 7

// Topic is a question. Change its Name whenever its answers would change. T is a type that package packed can encode.
type Topic[T any] struct {
	Name string
	// Examine may read the pattern, the settings and what the Examiner tells it. It may compare the
	// clock with an entry's date plus WindowDays or StaleDays, in UTC, and in no other way but to age the whole pattern.
	Examine func(*Examiner, pattern.Pattern) (T, Tags)
}

// Survey is a topic's answers as they are now.
type Survey[T any] struct {
	index *index.Index
	topic string
	// fresh outranks what is stored, which it may not have been possible to write.
	fresh map[string]index.Finding
}

// basis is what all the stored answers rest on.
type basis struct {
	Revision int64
	review.CacheKeys
	// Arrivals is that of the index. Obstacles holds, by pattern, the calls that had not worked by then.
	Arrivals  int64
	Obstacles map[string]lesson.Obstacle
}

// Take brings the answers up to date.
func (t Topic[T]) Take(view *review.View) (*Survey[T], error) {
	s := &Survey[T]{index: view.W.Index, topic: "survey " + t.Name, fresh: map[string]index.Finding{}}
	was, _ := index.Load[basis](s.index, index.NewKey(s.topic))
	arrivals, err := s.index.Arrivals()
	if err != nil {
		return nil, err
	}
	now := basis{s.index.Marks().Revision, view.CacheKeys(), arrivals, map[string]lesson.Obstacle{}}
	maps.Copy(now.Obstacles, was.Obstacles)
	ids, err := s.outdated(view, was, now)
	if err != nil {
		return nil, err
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	findings := make([]index.Finding, 0, len(ids))
	for batch := range slices.Chunk(ids, 100) {
		patterns, err := s.index.Patterns(batch...)
		if err != nil {
			return nil, err
		}
		for _, id := range batch {
			delete(now.Obstacles, id)
		}
		for _, p := range patterns {
			finding, obstacle := t.examine(view, p)
			s.fresh[p.ID] = finding
			if len(obstacle.Words) > 0 {
				now.Obstacles[p.ID] = obstacle
			}
		}
		for _, id := range batch {
			finding := s.fresh[id]
			finding.Pattern = id
			s.fresh[id] = finding
			findings = append(findings, finding)
		}
	}
	if len(findings) > 0 || was.Revision != now.Revision || !was.Equal(now.CacheKeys) {
		index.StoreFindings(s.index, s.topic, was, now, findings)
	}
	return s, nil
}

func (s *Survey[T]) outdated(view *review.View, was, now basis) ([]string, error) {
	if was.Settings != now.Settings {
		return s.index.PatternsToExamine(s.topic, 0, view.W.Now)
	}
	ids, err := s.index.PatternsToExamine(s.topic, was.Revision, view.W.Now)
	if err != nil {
		return nil, err
	}
	cleared, err := s.cleared(was, now)
	if err != nil {
		return nil, err
	}
	ids = append(ids, cleared...)
	var evidence []string
	for _, record := range view.Records {
		if was.Decisions[record.ID] != now.Decisions[record.ID] {
			evidence = append(evidence, record.Evidence...)
		}
	}
	decided, err := s.index.PatternsHolding(evidence)
	ids = append(ids, decided...)
	if err != nil || was.Guidance == now.Guidance {
		return ids, err
	}
	findings, err := s.index.Findings(s.topic, uint(guided))
	for _, finding := range findings {
		ids = append(ids, finding.Pattern)
	}
	return ids, err
}

// cleared returns the patterns whose obstacle may have been cleared by a new run.
func (s *Survey[T]) cleared(was, now basis) (ids []string, err error) {
	const mostRuns = 2000 // Past this many, the index is asked about each obstacle.
	if len(was.Obstacles) == 0 || was.Arrivals == now.Arrivals {
		return nil, nil
	}
	runs, err := s.index.UnfailedRunsSince(was.Arrivals, mostRuns)
	for id, obstacle := range was.Obstacles {
		word := obstacle.Words[len(obstacle.Words)-1]
		clears := func(run session.Activity) bool {
			return (run.Command == "" || strings.Contains(run.Command, word)) && obstacle.IsClearedBy(run)
		}
		if len(runs) == mostRuns || slices.ContainsFunc(runs, clears) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func (t Topic[T]) examine(view *review.View, p pattern.Pattern) (finding index.Finding, obstacle lesson.Obstacle) {
	examiner := &Examiner{Config: &view.W.Config, Threshold: view.W.Threshold(), Now: view.W.Now.UTC(), view: view}
	answer, tags := t.Examine(examiner, p)
	finding.Value = "-"
	if tags != 0 { // An answer with no tag is never read.
		finding.Value = string(packed.Encode(answer))
	}
	if examiner.guided {
		tags |= guided
	}
	finding.Tags = uint(tags)
	finding.Since, finding.Until = examiner.span(p)
	if examiner.fleeting {
		finding.Until = time.Time{}
	}
	return finding, examiner.obstacle
}

// Count is the number of patterns that have any of the tags.
func (s *Survey[T]) Count(tags Tags) (int, error) {
	var except []string
	fresh := 0
	for id, finding := range s.fresh {
		except = append(except, id)
		if finding.Tags&uint(tags) != 0 {
			fresh++
		}
	}
	stored, err := s.index.CountFindings(s.topic, uint(tags), except)
	return stored + fresh, err
}

// Answers returns the answers that have any of the tags, in the order of their patterns' ids.
func (s *Survey[T]) Answers(tags Tags) ([]T, error) {
	findings, err := s.index.Findings(s.topic, uint(tags))
	if err != nil {
		return nil, err
	}
	findings = slices.DeleteFunc(findings, func(f index.Finding) bool { return s.fresh[f.Pattern].Pattern != "" })
	for _, finding := range s.fresh {
		if finding.Tags&uint(tags) != 0 {
			findings = append(findings, finding)
		}
	}
	slices.SortFunc(findings, func(a, b index.Finding) int { return strings.Compare(a.Pattern, b.Pattern) })
	answers := make([]T, len(findings))
	for i, finding := range findings {
		if answers[i], err = packed.Decode[T](finding.Value); err != nil {
			return nil, cmp.Or(s.index.Rebuild(), error(problem.Failed("the index was damaged, and has been rebuilt").Next("run the command again")))
		}
	}
	return answers, nil
}

// Answers takes a survey, and returns the answers that have any of the tags.
func (t Topic[T]) Answers(view *review.View, tags Tags) ([]T, error) {
	s, err := t.Take(view)
	if err != nil {
		return nil, err
	}
	return s.Answers(tags)
}
