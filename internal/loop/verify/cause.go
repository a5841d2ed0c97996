package verify

import (
	"slices"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/pattern"
	"hone/internal/model/session"
	"hone/internal/model/verdict"
	"hone/internal/text/shell"
)

// Cause is why a rule did not stop its failure.
type Cause string

// The causes.
const (
	Ignored Cause = "ignored" // the agent did not do as the rule says
	Wrong   Cause = "wrong"   // it did, and failed all the same
)

// examinedSessions is how many of the latest failing sessions are read for a cause.
const examinedSessions = 20

// incident is a failure under a rule, with the runs of its session.
type incident struct {
	command       string
	before, after []session.Activity
}

// explainFailure says whether a failed rule was wrong or only ignored. A remedy is cleared unless it is one of the two.
func (v *Verifier) explainFailure(r *Report, e evidence) (err error) {
	if !failed(r.Verdict) || r.JudgedBy != "" || !e.hasPattern {
		return nil
	}
	if e.aboutBehaviour {
		if !r.LogOnly {
			r.Cause = Ignored
			r.askedAgain = true
			r.Explanation += " The user had to say it again, so the rule was ignored and may well be right."
		}
		return nil
	}
	if r.Cause, err = v.causeOf(*r); err != nil {
		return err
	}
	switch {
	case r.Cause == Ignored:
		r.Explanation += " Where it failed, the agent mostly did not do as the rule says, so the rule was ignored and may be right."
	case r.Cause == Wrong:
		r.Explanation += " Where it failed, the agent mostly did as the rule says, so the rule is wrong."
	case r.remedy:
		r.setInconclusive(r.counted() + ". The rule says what to do once it has failed, so that is not held against it. " +
			"One that says what to do up front could stop the failure.")
		r.isNewVerdict = r.state.Finding().Verdict != verdict.Inconclusive
	}
	return nil
}

// causeOf returns the cause that two thirds of the failing sessions agree on, or "".
func (v *Verifier) causeOf(r Report) (Cause, error) {
	all, err := v.view.FailuresOf(r.state.Record)
	if err != nil {
		return "", err
	}
	var failedBefore []string
	for _, record := range all.Entries {
		if record.Kind == entry.Error && !record.At.After(r.state.Applied.Committed) {
			failedBefore = append(failedBefore, record.Command)
		}
	}
	advised := adviceIn(wordingOf(r.state), compact(failedBefore))
	if request, certain := v.checkFor(r.state); certain {
		advised.check = request.Check
	}
	incidents, err := v.incidentsOf(all.Where(func(record *entry.Record) bool { return all.Sessions[record.Event].Start.After(r.Since) }))
	votes := map[Cause]int{}
	for _, found := range incidents {
		if r.remedy {
			votes[found.causeUnderRemedy(advised)]++
		} else {
			votes[found.cause(advised)]++
		}
	}
	for _, cause := range []Cause{Ignored, Wrong} {
		if votes[cause] > 0 && 3*votes[cause] >= 2*len(incidents) {
			return cause, err
		}
	}
	return "", err
}

// incidentsOf returns the first failure in each of the latest sessions of a pattern.
func (v *Verifier) incidentsOf(failures pattern.Pattern) (incidents []incident, err error) {
	seen := map[string]bool{}
	firsts := failures.Where(func(record *entry.Record) bool {
		key := failures.Sessions[record.Event].Key
		isFirst := !seen[key]
		seen[key] = true
		return isFirst
	}).Entries
	for _, record := range firsts[max(0, len(firsts)-examinedSessions):] {
		activities, err := v.view.W.Index.Activities(session.Stream(record.Session, record.At), failures.Sessions[record.Event].Start)
		if err != nil {
			return nil, err
		}
		found := incident{command: record.Command}
		isPast := false
		for _, a := range activities {
			switch {
			case a.Type != event.Run || a.At.Sub(record.At) > session.Silence:
			case isPast || a.At.After(record.At):
				found.after = append(found.after, a.Activity)
			default:
				found.before = append(found.before, a.Activity)
				isPast = a.Failure == record.Event
			}
		}
		incidents = append(incidents, found)
	}
	return incidents, nil
}

// cause tells whether a rule that should have prevented the failure was followed.
func (i incident) cause(a advice) Cause {
	ranEarlier := slices.ContainsFunc(i.before, func(run session.Activity) bool { return a.isFollowedBy(run.Command) })
	switch {
	case forbids(a.check, i.command):
		return Ignored
	case a.isFollowedBy(i.command), ranEarlier && a.first:
		return Wrong
	case len(a.calls) > 0 && len(i.before) > 0 && !ranEarlier:
		return Ignored
	}
	return ""
}

// causeUnderRemedy tells why the agent did not get past the failure. It is "" if it did.
func (i incident) causeUnderRemedy(a advice) Cause {
	if len(a.calls) == 0 || len(i.before) == 0 {
		return ""
	}
	failing := advice{calls: shell.Significant(i.command)}
	cause := Ignored
	for _, run := range i.after {
		followed := a.isFollowedBy(run.Command)
		if run.Exit == 0 && run.Failure == "" && (followed || failing.isFollowedBy(run.Command)) {
			return ""
		}
		if followed {
			cause = Wrong
		}
	}
	return cause
}
