package lesson

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/model/entry"
)

// draft is a wording that one entry offers.
type draft struct {
	text    string
	quality float64
	quoted  []string // the parts that are the entry's own words
	basis   Basis
}

const (
	userBonus     = 0.1  // the user's own words outrank the agent's account of them
	fixBonus      = 0.03 // a fix was written as advice, and a summary may not have been
	notesPenalty  = 0.15 // resolution notes mostly say what was done once
	commandWorth  = 0.7
	orphanPenalty = 0.25 // for a fix that needs context and has none
)

// drafts lists an entry's wordings, best first.
func drafts(e *entry.Entry) []draft {
	bareFailure := e.Kind == entry.Error && e.Fix == "" && !isImported(e)
	if e.Kind == entry.Feature || bareFailure {
		return nil
	}
	if d, ok := fromStandingInstruction(e); ok && e.Source != entry.Watchlist {
		return []draft{d}
	}
	summary := summaryOf(e)
	if e.Source == entry.Watchlist {
		summary = statementOf("") // It names the mistake.
	}
	var all []draft
	if d, ok := fromFix(e, summary); ok {
		all = append(all, d)
	}
	if d, ok := fromSummary(e, summary); ok {
		all = append(all, d)
	}
	if isImported(e) {
		if len(all) == 0 && e.Resolution != nil {
			if notes := statementOf(e.Resolution.Notes); notes.mood == instruction && standsAlone(notes, e) {
				all = append(all, draft{text: notes.text(), quality: quality(notes) - notesPenalty, quoted: notes.sentences})
			}
		}
		all = slices.DeleteFunc(all, func(d draft) bool { return d.quality < leastImported || slices.ContainsFunc(d.quoted, IsTemplateText) })
	}
	all = slices.DeleteFunc(all, func(d draft) bool { return len([]rune(d.text)) > longestSentence })
	slices.SortStableFunc(all, func(a, b draft) int { return cmp.Compare(b.quality, a.quality) })
	for i := range all {
		all[i].basis = basisOf(e, summary, all[i])
	}
	return all
}

func basisOf(e *entry.Entry, summary statement, d draft) Basis {
	switch {
	case e.Recovered(): // One occasion proves nothing; fromFailures weighs them together.
		return Doubtful
	case !e.Typed() || e.Fix != "":
		return Stated
	case d.quality >= leastGeneral && isShortOrder(e.Text, summary):
		return TypedOrder
	}
	return Doubtful
}

// summaryOf reads the entry's text. An imported one may be a bare heading, with its point in the details.
func summaryOf(e *entry.Entry) statement {
	summary := statementOf(e.Text)
	if !isImported(e) || e.Fix != "" || summary.mood == instruction {
		return summary
	}
	details := statementOf(e.Details)
	if details.mood != instruction {
		return summary
	}
	if both := statementOf(terminated(e.Text) + "\n\n" + e.Details); both.mood == instruction {
		return both
	}
	return details
}

func fromSummary(e *entry.Entry, s statement) (draft, bool) {
	if s.mood == noise || pointsElsewhere(s) || (isImported(e) && s.isLabel()) {
		return draft{}, false
	}
	if e.Kind == entry.Error {
		// An error's text tells what happened, unless an imported one was written as advice.
		isAdvice := s.mood == instruction && isSummary(e, s) && !Read(s.text()).Has(pastEvents)
		if !isImported(e) || e.Fix == "" || !isAdvice {
			return draft{}, false
		}
	}
	d := draft{text: s.text(), quality: quality(s), quoted: s.sentences}
	if e.Origin == entry.FromUser && !isImported(e) {
		d.quality += userBonus
		return d, s.mood != narration && !isReaction(s)
	}
	return d, true
}

// pointsElsewhere reports whether a statement means nothing outside its conversation: "that's the wrong file".
func pointsElsewhere(s statement) bool {
	const enough = 7 // words, which then tend to name their subject after all
	p := Read(s.text())
	return p.Length() < enough && (startsWithPronoun(p) || p.Has(danglingWords))
}

func fromFix(e *entry.Entry, summary statement) (draft, bool) {
	if commands := commandsIn(lines(e.Fix)); commands != nil {
		return fromCommands(e, summary, commands)
	}
	if isScript(e.Fix) {
		return draft{}, false
	}
	fix := statementOf(e.Fix)
	if fix.mood == noise || isBareRetry(fix) || (fix.mood != instruction && readsAsFailure(fix.text())) {
		return draft{}, false
	}
	d := draft{text: fix.text(), quality: quality(fix) + fixBonus, quoted: fix.sentences}
	if standsAlone(fix, e) || (isImported(e) && d.quality < leastImported) { // context would not save a one-off task
		return d, true
	}
	if text, ok := inContext(e, summary, fix); ok {
		d.text = text
		if e.Kind != entry.Error && summary.mood != noise {
			d.quoted = slices.Concat(d.quoted, summary.sentences)
			d.quality = max(d.quality, quality(summary)+userBonus+fixBonus)
		}
		return d, true
	}
	d.quality -= orphanPenalty
	return d, !dangles(fix.sentences[0])
}

// isBareRetry tells "retry the command" from "retry with --legacy-peer-deps".
func isBareRetry(fix statement) bool {
	p := Read(fix.text())
	return p.Starts(retries) && p.Length() <= 4 && !p.Has("with|using|as|after|without|codespan")
}

func fromCommands(e *entry.Entry, summary statement, commands []string) (draft, bool) {
	d := draft{quality: commandWorth, quoted: commands}
	spelled := spelledOut(commands)
	repeats := len(commands) == 1 && strings.HasSuffix("&& "+strings.TrimSpace(e.Command), "&& "+commands[0])
	advice := e.Kind != entry.Error && summary.mood >= fact && !pointsElsewhere(summary)
	replaced := replacedBy(e, commands)
	switch failed := culprit(e); {
	case advice && (e.Kind != entry.Recovery || failed == "" || repeats):
		d.text = summary.text()
		d.quoted = slices.Concat(commands, summary.sentences)
		if !strings.Contains(plain(d.text), plain(spelled)) {
			d.text = followedBy(d.text, spelled)
		}
		d.quality = max(d.quality, quality(summary)+userBonus+fixBonus)
	case repeats:
		return draft{}, false
	case replaced != "":
		d.text = "Use " + spelled + " instead of " + replaced + "."
	case failed != "":
		// A repair may have been needed only once, so it is not made a step of every run.
		d.text = "When " + failed + " fails, run " + spelled + "."
	case isSummary(e, summary):
		d.text = followedBy(summary.sentences[0], "run "+spelled)
		d.quality -= notesPenalty
	default:
		d.text = "Use " + spelled + "."
		d.quality -= orphanPenalty
	}
	return d, true
}
