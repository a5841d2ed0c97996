package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/internal/change"
	"hone/internal/entry"
	"hone/internal/history"
	"hone/internal/problem"
	"hone/internal/slot"
	"hone/internal/textfile"
	"hone/internal/wording"
)

// passage is a paragraph or list item of a guidance file that hone did not write.
type passage struct {
	place, text string
	profile     wording.Profile
}

// GuidanceFiles lists the usual guidance files and every other that a change went to.
func (d *Desk) GuidanceFiles() (names []string) {
	targets := slices.Clone(change.GuidanceFiles)
	for _, s := range d.Changes {
		targets = append(targets, s.Edits[0].Path)
	}
	for _, target := range targets {
		if name, err := d.W.Editor.Resolve(target); err == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (d *Desk) prose() []passage {
	if d.passages != nil {
		return d.passages
	}
	d.passages = []passage{}
	for _, name := range d.GuidanceFiles() {
		content, _ := d.W.Editor.OnDisk(name)
		file, err := slot.Parse([]byte(textfile.Decode(content)))
		if err != nil {
			continue // Planning a change to the file reports the damage.
		}
		lines := file.Prose()
		for _, number := range slices.Sorted(maps.Keys(lines)) {
			text, before := lines[number], lines[number-1]
			if before != "" && before[0] != '#' && !strings.ContainsAny(text[:1], "#-*+|>0123456789") {
				d.passages[len(d.passages)-1].text += " " + text
				continue
			}
			d.passages = append(d.passages, passage{place: fmt.Sprintf("%s:%d", name, number), text: text})
		}
	}
	for i := range d.passages {
		d.passages[i].profile = wording.Of(d.passages[i].text)
	}
	return d.passages
}

// stated returns where the user's own text already gives a lesson, or "".
func (d *Desk) stated(text string) string {
	profile, plain := wording.Of(text), strings.ToLower(strings.TrimRight(text, ".。"))
	for _, p := range d.prose() {
		if wording.Covers(p.profile, profile) || (len(plain) > 20 && strings.Contains(strings.ToLower(p.text), plain)) {
			return p.place
		}
	}
	return ""
}

// rival is an active rule that a lesson repeats or contradicts.
type rival struct {
	history.Standing
	contradicts bool
}

func (r rival) relation() string {
	if r.contradicts {
		return "contradicts"
	}
	return "repeats"
}

func unscoped(text, project string) string { return strings.TrimPrefix(text, scopePrefix(project)) }

// rivalOf looks among the rules of the same scope. A project's rule may differ from a global one, but need not repeat it.
func (d *Desk) rivalOf(text, project string) (rival, bool) {
	profile := wording.Of(text)
	for _, s := range d.Active() {
		if _, _, isRule := s.Rule(); !isRule || (s.Project != project && s.Project != "") {
			continue
		}
		theirs := unscoped(strings.TrimPrefix(s.Body, "- "), s.Project)
		other := wording.Of(theirs)
		if s.Project == project && wording.Contradicts(profile, other) {
			return rival{s, true}, true
		}
		if strings.EqualFold(theirs, text) || wording.Similarity(profile, other) >= wording.Same {
			return rival{s, false}, true
		}
	}
	return rival{}, false
}

// Score ranks a change by the pattern behind it.
func (d *Desk) Score(s history.Standing) int {
	p, _ := d.W.PatternOf(s.Evidence) // With no evidence to be found, it scores nothing.
	return p.Score(d.W.Now)
}

// settleRivals makes the proposal a replacement if it should be one, and says what it runs into.
func (d *Desk) settleRivals(p *change.Proposal, wish Wish) error {
	text := unscoped(p.Text, p.Project)
	if place := d.stated(text); place != "" {
		p.Warnings = append(p.Warnings, place+" seems to say this already")
	}
	profile := wording.Of(text)
	if at := slices.IndexFunc(d.prose(), func(other passage) bool { return wording.Contradicts(other.profile, profile) }); at >= 0 {
		p.Warnings = append(p.Warnings, "it may contradict "+d.prose()[at].place+", which hone did not write and leaves alone")
	}
	if wish.Replace != "" {
		old, err := d.FindChange(wish.Replace)
		if err != nil {
			return err
		}
		return replace(p, old)
	}
	old, found := d.rivalOf(text, p.Project)
	switch {
	case !found:
		return nil
	case old.Body == change.Bullet(p.Text) && old.Target == p.Target:
		return problem.Refused("%s has this rule already, as %s", old.Target, old.ID).Next("see `hone changes`")
	case wish.KeepBoth || old.Project != p.Project:
		p.Warnings = append(p.Warnings, fmt.Sprintf("it %s rule %s in %s, which stays", old.relation(), old.ID, old.Target))
		return nil
	}
	ours, theirs := wish.Pattern.Score(d.W.Now), d.Score(old.Standing)
	outcome := "the new one wins"
	if ours == theirs {
		outcome = "a tie, so it is your call"
	} else if ours < theirs {
		outcome = "the old one wins, so reject this unless you know better"
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("it %s rule %s in %s and would replace it; priority score %d against %d: %s",
		old.relation(), old.ID, old.Target, ours, theirs, outcome))
	return replace(p, old.Standing)
}

// replace makes the proposal empty another rule's slot in the same commit, so that one revert restores it.
func replace(p *change.Proposal, old history.Standing) error {
	path, rule, isRule := old.Rule()
	if !isRule || old.Status != history.Active {
		return problem.Refused("%s is not a rule in force, so it cannot be replaced", old.ID).Next("see `hone changes`")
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

// Protected says why a rule is never given up for want of room or evidence, or "".
func (d *Desk) Protected(s history.Standing) string {
	p, _ := d.W.PatternOf(s.Evidence)
	switch {
	case s.Pinned:
		return "it is pinned"
	case s.Target == change.User:
		return "it is a preference"
	case strings.HasPrefix(s.Target, "skills/"):
		return "it is a skill"
	case p.Priority() == entry.Critical:
		return "it is critical"
	case p.Security():
		return "it is a security rule"
	}
	return ""
}

// swapFor finds the lowest-scoring rule whose removal makes room for a wish.
func (d *Desk) swapFor(wish Wish, mustOutscore bool) (Wish, bool) {
	rules, scores := d.Active(), map[string]int{}
	for _, s := range rules {
		scores[s.ID] = d.Score(s)
	}
	slices.SortStableFunc(rules, func(a, b history.Standing) int { return scores[a.ID] - scores[b.ID] })
	ours := wish.Pattern.Score(d.W.Now)
	for _, s := range rules {
		if (mustOutscore && scores[s.ID] >= ours) || d.Protected(s) != "" || d.beingReplaced(s.ID) {
			continue
		}
		swap := wish
		swap.Replace = s.ID
		swap.Warnings = append(slices.Clone(wish.Warnings),
			fmt.Sprintf("the block is full, so this takes the place of rule %s; priority score %d against %d", s.ID, ours, scores[s.ID]))
		if _, err := d.draft(swap); err == nil {
			return swap, true
		}
	}
	return wish, false
}

func (d *Desk) beingReplaced(id string) bool {
	return slices.ContainsFunc(d.Book, func(r *change.Record) bool { return r.Open() && r.Replaces == id })
}
