package verify

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/ingest"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/model/verdict"
	"hone/internal/store/history"
	"hone/internal/store/workspace"
)

// placebo is a rule that the agent never saw, approved part-way through a history.
type placebo struct {
	samples       sampleList
	approved, end time.Time
	aboutRuns     bool
}

// outcomes counts the rules that were ever called effective, and those that were found to have failed.
type outcomes struct{ rules, effective, reverted int }

func (o outcomes) percent(part int) float64 { return 100 * float64(part) / float64(o.rules) }

// TestQualityOfVerdicts replays placebo rules on each history in $HONE_DATA/histories.
func TestQualityOfVerdicts(t *testing.T) {
	data := testenv.Data(t, ".")
	histories, err := filepath.Glob(filepath.Join(data, "histories", "*", "sessions"))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 0))
	var useless, good outcomes
	for _, sessions := range histories {
		env := testworkspace.New(t)
		env.PassDays(365)
		_, err := ingest.Run(env.W, ingest.Request{Paths: []string{sessions}})
		require.NoError(t, err)
		for _, p := range placebosIn(t, env.Reopen()) {
			useless.replay(p, env.W)
			good.replay(p.withFewerFailures(random), env.W)
		}
	}
	require.NotZero(t, useless.rules)
	for name, o := range map[string]outcomes{"placebo": useless, "90% of later failures removed": good} {
		t.Logf("%s: of %d rules, %d (%.1f%%) called effective, %d (%.1f%%) reverted",
			name, o.rules, o.effective, o.percent(o.effective), o.reverted, o.percent(o.reverted))
	}
	assert.LessOrEqual(t, useless.percent(useless.effective), 3.0, "placebo rules called effective")
	assert.LessOrEqual(t, good.percent(good.reverted), 2.0, "good rules reverted")
}

// placebosIn approves a rule for each pattern when it becomes ready, and again every second day for as long as
// it has occurred within the last week and a week of the history is left.
func placebosIn(t *testing.T, w *workspace.Workspace) (all []placebo) {
	seen, err := readTimeline(w.Index, w.Now)
	require.NoError(t, err)
	if len(seen.sessions) == 0 {
		return nil
	}
	end := seen.sessions[len(seen.sessions)-1].Start
	ids, err := w.Index.PatternIDs("", w.Config.Occurrences)
	require.NoError(t, err)
	patterns, err := w.Index.Patterns(ids...)
	require.NoError(t, err)
	threshold := w.Threshold()
	threshold.FreshSince = time.Time{}
	for _, p := range patterns {
		soFar := func(at time.Time) pattern.Pattern {
			return p.Where(func(r *entry.Record) bool { return !r.At.After(at) })
		}
		ready := slices.IndexFunc(p.Entries, func(r *entry.Record) bool { return soFar(r.At).Ready(threshold) })
		if ready < 0 {
			continue
		}
		subject := subjectOf(failureOf(p), []string{p.ID}, "", p.Scope())
		samples, _ := seen.samples(subject, nil)
		for at := p.Entries[ready].At.Add(time.Hour); at.Add(week).Before(end); at = at.Add(2 * day) {
			if at.Sub(soFar(at).Latest().At) <= week {
				all = append(all, placebo{samples: samples, approved: at, end: end, aboutRuns: subject.AboutRuns})
			}
		}
	}
	return all
}

func (p placebo) withFewerFailures(random *rand.Rand) placebo {
	p.samples = slices.Clone(p.samples)
	for i, s := range p.samples {
		if s.failed && s.start.After(p.approved) && random.Float64() < 0.9 {
			p.samples[i].failed = false
			p.samples[i].opportunity = true
		}
	}
	return p
}

// replay judges a rule every day, as the cycle would, until it fails or the history ends.
func (o *outcomes) replay(p placebo, w *workspace.Workspace) {
	record := &change.Record{Applied: &change.Approval{Committed: p.approved}}
	for now := p.approved; now.Before(p.end.Add(day)) && !failed(record.Finding().Verdict); now = now.Add(day) {
		e := newEvidence(p.samples, p.approved, now, w.Config.WindowDays)
		e.hasPattern = true
		e.aboutBehaviour = !p.aboutRuns
		r := Report{state: history.ChangeState{Record: record}}
		r.decide(e, w.Config.VerifyAfterDays)
		if r.isNewVerdict {
			record.Findings = append(record.Findings, change.Finding{Stamp: change.Stamp{At: now}, Verdict: r.Verdict, After: r.After})
		}
	}
	o.rules++
	if slices.ContainsFunc(record.Findings, func(f change.Finding) bool { return f.Verdict == verdict.Effective }) {
		o.effective++
	}
	if failed(record.Finding().Verdict) {
		o.reverted++
	}
}
