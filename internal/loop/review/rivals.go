package review

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/model/pattern"
	"hone/internal/model/slot"
	"hone/internal/problem"
	"hone/internal/store/history"
	"hone/internal/text/similarity"
)

// relation is what a lesson does to a rule, as a verb.
type relation string

const (
	unrelated   relation = ""
	repeats     relation = "repeats"
	contradicts relation = "contradicts"
)

// rival is an active rule that a lesson repeats or contradicts.
type rival struct {
	history.ChangeState
	relation relation
}

func (v *View) profileOf(text string) similarity.Profile {
	if v.profiles == nil {
		v.profiles = map[string]similarity.Profile{}
	}
	if _, known := v.profiles[text]; !known {
		v.profiles[text] = similarity.Of(text)
	}
	return v.profiles[text]
}

// clash compares a lesson with a rule. A project's lesson may differ from a global rule, but need not repeat it.
func (v *View) clash(text, project, rule, ruleProject string) relation {
	return v.relate(text, change.Scope{Project: project}, rule, change.Scope{Project: ruleProject})
}

// relate is clash for any scopes.
func (v *View) relate(text string, scope change.Scope, rule string, ruleScope change.Scope) relation {
	rule = ruleScope.Strip(rule)
	scope.Project = v.W.Projects.Name(scope.Project)
	ruleScope.Project = v.W.Projects.Name(ruleScope.Project)
	if !ruleScope.Includes(scope) {
		return unrelated
	}
	ours := v.profileOf(text)
	theirs := v.profileOf(rule)
	switch opposed := similarity.Contradicts(ours, theirs); {
	case opposed && scope.Includes(ruleScope):
		return contradicts
	case !opposed && (strings.EqualFold(rule, text) || similarity.Similarity(ours, theirs) >= similarity.Same):
		return repeats
	}
	return unrelated
}

// rivalOf finds the rule that a lesson contradicts, or else one that it repeats.
func (v *View) rivalOf(text string, scope change.Scope) (old rival, found bool) {
	for _, s := range v.Rules() {
		switch how := v.relate(text, scope, strings.TrimPrefix(s.Body, "- "), s.Scope()); {
		case how == contradicts:
			return rival{s, how}, true
		case how == repeats && !found:
			old = rival{s, how}
			found = true
		}
	}
	return old, found
}

// waitingRival finds an open proposal, for another pattern, that a lesson repeats or contradicts.
func (v *View) waitingRival(text string, scope change.Scope, p pattern.Pattern) (*change.Record, relation) {
	own := v.about(p)
	for _, open := range v.Records.Where((*change.Record).Open) {
		if !open.IsRule() || slices.Contains(own, open) {
			continue
		}
		if how := v.relate(text, scope, open.Text, open.Scope()); how != unrelated {
			return open, how
		}
	}
	return nil, unrelated
}

// backing is what the patterns behind a change amount to.
type backing struct {
	Worth              pattern.Worth
	Critical, Security bool
}

// backingOf is zero if there is no evidence to be found.
func (v *View) backingOf(s history.ChangeState) backing {
	found, _ := AboutPatternsOf(v, s.Record, "backing", func(p pattern.Pattern) backing {
		return backing{p.Worth(), p.Priority() == entry.Critical, p.Security()}
	})
	return found
}

// Score ranks a change by the pattern behind it.
func (v *View) Score(s history.ChangeState) int { return v.backingOf(s).Worth.At(v.W.Now) }

// settleRivals makes the proposal a replacement if it should be one, and says what it runs into.
func (v *View) settleRivals(p *change.Proposal, request RuleRequest) error {
	text := p.Lesson()
	written := v.proseFor(p.Scope())
	if place := written.teaches(lesson.Lesson{Text: text, Terms: request.Lesson.Terms}); place != "" {
		p.Warnings = append(p.Warnings, place+" seems to say this already")
	}
	if place := written.contradicts(text); place != "" {
		p.Warnings = append(p.Warnings, "it may contradict "+place+", which hone did not write and leaves alone")
	}
	if open, how := v.waitingRival(text, p.Scope(), request.Pattern); open != nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf("it %s proposal %s%s", how, open.ID, approveOnlyOne))
	}
	if request.Replace != "" {
		old, err := v.FindChange(request.Replace)
		if err != nil {
			return err
		}
		return replace(p, old)
	}
	old, found := v.rivalOf(text, p.Scope())
	switch {
	case !found:
		return v.settleSameEvidence(p, request)
	case old.Body == change.Bullet(p.Text) && old.Target == p.Target:
		return problem.Refused("%s has this rule already, as %s", old.Target, old.ID).Next("see `hone changes`")
	case request.KeepBoth || !sameRepository(p, &old.Proposal) || !p.Scope().Includes(v.scopeOfRule(old.Record)):
		p.Warnings = append(p.Warnings, fmt.Sprintf("it %s rule %s in %s, which stays", old.relation, old.ID, old.Target))
		return nil
	}
	ours := request.Pattern.Score(v.W.Now)
	theirs := v.Score(old.ChangeState)
	outcome := "the new one wins"
	if ours == theirs {
		outcome = "a tie, so it is your call"
	} else if ours < theirs {
		outcome = "the old one wins, so reject this unless you know better"
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("it %s rule %s in %s and would replace it; priority score %d against %d: %s",
		old.relation, old.ID, old.Target, ours, theirs, outcome))
	return replace(p, old.ChangeState)
}

// settleSameEvidence replaces a rule whose lesson has spread beyond its scope, and warns of any other for the same pattern.
func (v *View) settleSameEvidence(p *change.Proposal, request RuleRequest) error {
	for _, earlier := range v.about(request.Pattern) {
		s, _ := v.ChangeState(earlier.ID)
		if s.Status != history.Active {
			continue
		}
		widens := v.outgrown(earlier, request.Pattern) && p.Scope().Includes(v.scopeOfRule(earlier))
		mayReplace := !request.KeepBoth && p.Replaces == "" && !s.Pinned
		if !widens || !mayReplace {
			p.Warnings = append(p.Warnings, fmt.Sprintf("rule %s in %s rests on the same evidence, and stays; --replace %[1]s takes it out", s.ID, s.Target))
			continue
		}
		p.Motivation += fmt.Sprintf(" It has come up where rule %s in %s does not reach.", s.ID, s.Target)
		if err := replace(p, s); err != nil {
			return err
		}
	}
	return nil
}

// replace makes the proposal empty another rule's slot in the same commit, so that one revert restores it.
func replace(p *change.Proposal, old history.ChangeState) error {
	path, rule, isRule := old.Rule()
	if !isRule || old.Status != history.Active {
		return problem.Refused("%s is not a rule in force, so it cannot be replaced", old.ID).Next("see `hone changes`")
	}
	if !sameRepository(p, &old.Proposal) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("rule %s in %s is in another repository, so it stays; `hone revert %[1]s` takes it out", old.ID, old.Target))
		return nil
	}
	p.Replaces = old.ID
	emptied := slot.Edit{ID: rule.ID, From: old.Body}
	if p.Edits[0].Path == path {
		p.Edits[0].Slots = append(p.Edits[0].Slots, emptied)
	} else {
		p.Edits = append(p.Edits, change.Edit{Path: path, Slots: []slot.Edit{emptied}})
	}
	return nil
}
