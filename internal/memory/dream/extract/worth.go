package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/model/lesson"
	"hone/internal/text/shell"
)

// sentence is one sentence of a passage, without any label that announced it.
type sentence struct {
	text string
	lesson.Prose
	words []string
	label title
	// field means that it has some other label, as the rows of a report do.
	field bool
	// partOfStory means that its label makes it part of an incident's story.
	partOfStory bool
	imperative  bool

	category Category
	worth    int
	against  Reason
}

func sentenceOf(text string, label title) sentence {
	s := sentence{text: text, label: label}
	if rest, found := strings.CutPrefix(text, "TIL "); found {
		text = "TIL: " + strings.TrimPrefix(rest, "that ")
	}
	if name, rest := cutLabel(text); name != "" {
		s.partOfStory = lesson.Read(name).Length() <= 2 && lesson.Read(name).Ends(storyLabels)
		switch t := titleOf(name); {
		case t.weight > 0:
			// A label that says whose preference it is stays.
			s.label = t
			if t.category != Preference || lesson.Read(name).Length() == 1 {
				s.text, _ = undecorated(rest)
			}
		case t.weight < 0:
			s.label = t
		default:
			s.field = !lesson.Read(name).Has(people+"|"+wishes+"|"+resolutions) && strings.HasPrefix(text[len(name):], ":")
		}
	}
	s.Prose = lesson.Read(pattern().aside.ReplaceAllString(pattern().url.ReplaceAllString(s.text, "`url`"), " "))
	s.words = strings.Fields(s.Spaced())
	s.imperative = lesson.IsOrder(s.text)
	return s
}

// What a sentence's parts add to its worth.
const (
	strongSignal   = 40 // the least worth of a signal that can support another
	supportBonus   = 6  // for each of two further strong signals
	labelBonus     = 8  // for a label of its own that speaks for it
	substanceWorth = 18
)

// judge scores a sentence: what it shows itself, what stands over it, and what speaks against it.
func (s *sentence) judge(in section) {
	if s.against = s.whyUnfit(); s.against != "" {
		return
	}
	s.weighSignals()
	if s.lacksSubject() && lesson.Read(in.topic).Ends(people) && s.Length() >= 5 {
		s.category = cmp.Or(s.category, Fact)
		s.worth = max(s.worth, Threshold)
	}
	s.weighAgainst(s.weighTitle(in.title))
	s.category = cmp.Or(s.category, Fact)
	s.against = cmp.Or(s.against, Unremarkable)
	s.worth = min(max(s.worth, 0), 100)
}

// weighSignals takes the strongest signal, and a little for each of the next two.
func (s *sentence) weighSignals() {
	signals := slices.DeleteFunc(s.signals(), func(found signal) bool { return !found.present })
	slices.SortStableFunc(signals, func(a, b signal) int { return b.worth - a.worth })
	for i, found := range signals[:min(len(signals), 3)] {
		if i == 0 {
			s.category = found.category
			s.worth = found.worth
		} else if found.worth >= strongSignal {
			s.worth += supportBonus
		}
	}
}

// weighTitle applies the section's title or the sentence's own label, and reports whether that announces something lasting.
func (s *sentence) weighTitle(over title) (isAnnounced bool) {
	if s.label.weight != 0 && (s.label.category != "" || over.category == "") {
		over = s.label
	}
	if over.category != "" {
		if s.worth < Threshold || over.category == Decision || over.category == Preference {
			s.category = over.category
		}
		// A heading such as "Decisions" gives most of the worth, so the sentence's own signals count for less.
		if s.worth < strongSignal {
			s.worth = 0
		}
		s.worth = s.worth * 2 / 3
		if s.hasSubstance() {
			s.worth = max(s.worth, substanceWorth)
		}
	}
	if over.against == Status && s.Has(limitations) && s.isSpecific() {
		over = title{}
	}
	s.worth += over.weight
	s.against = over.against
	if s.label.weight > 0 {
		s.worth += labelBonus
	}
	return over.category != ""
}

// hasSubstance reports whether an announced sentence is a statement of its kind, rather than a title, a scrap or a story.
func (s *sentence) hasSubstance() bool {
	states := s.isPresent() || s.isOrder() || s.Has(conditions)
	switch {
	case s.isPlatitude():
		return false
	case s.label.category != "" && (s.Length() >= 4 || states || s.isSpecific()):
		return true
	case s.Length() < 4:
		return false
	case s.category == Preference:
		return true
	case s.category == Decision:
		return s.Has(choices) || (s.isOrder() && s.isSpecific())
	case s.category == Lesson && s.Length() < 8 && !s.isSpecific() && !s.isOrder() && !s.Has(quirks+"|"+occasions+"|first|先"):
		return false // "Hard problems take time" names nothing to act on.
	}
	return states && s.Length() >= 5 && (!s.Has("was|were|wasnt|werent|already") || s.isOrder())
}

// whyUnfit says why a sentence could not be kept whatever it meant, or "".
func (s *sentence) whyUnfit() Reason {
	const shortest = 3
	bare := strings.TrimRight(s.text, ".。")
	switch {
	case strings.HasPrefix(bare, "$ ") || (strings.Count(bare, "`") == 2 && bare[0] == '`' && lastRune(bare) == '`'):
		return Code
	case s.Length() < shortest || strings.ContainsRune(":：", lastRune(s.text)):
		return Fragment
	case utf8.RuneCountInString(s.text) > MaxLength:
		return TooLong
	case lesson.IsLogLine(s.text) || (shell.LooksLikeCommand(bare) && !s.Has(presentVerbs+"|"+quirks+"|needs")):
		return Code
	case lesson.IsQuestion(s.text):
		return Plan
	case s.partOfStory || pattern().commit.MatchString(s.text) || s.Has(jokes) || s.isShortLived():
		return Status
	case s.isVagueResolution():
		return Unremarkable
	case s.Starts(blanks) && !s.Has(duties+"|"+standing+"|"+quirks+"|无论"):
		return Status
	}
	return ""
}

func (s *sentence) weighAgainst(isAnnounced bool) {
	lasting := s.isStanding()
	// These tell of an event, but the event is the decision, the discovery or the instruction.
	reportsWish := s.worth >= Threshold && s.Has(wishes+"|"+switches+"|"+preferenceVerbs+"|mentioned")
	reported := lasting || s.Has(resolutions+"|"+discoveries) || reportsWish
	timeless := s.Has("starting today|as of today|learned today|decided today|today i learned|从今天起") ||
		(lasting && !s.Has("tomorrow|tonight|明天|今晚"))
	excused := func(when bool, penalty int) int {
		if when {
			return penalty / 4
		}
		return penalty
	}
	isAppointment := pattern().appointment.MatchString(s.text) && (s.category == Decision || s.isOrder()) &&
		!s.Has(frequencies+"|"+generalities)
	isAnnouncedStory := isAnnounced && (s.category == Decision || s.label.category != "" || s.isOrder())
	heaviest := 0
	for _, objection := range []struct {
		present bool
		reason  Reason
		penalty int
	}{
		{s.Has(temporaryWords) || (s.Has(days) && !s.Has(frequencies)), Status, excused(timeless, 32)},
		{s.Has("until the"), Status, excused(timeless || (isAnnounced && s.isSpecific()), 32)},
		{s.Starts(planStarts) && !s.Starts("next time"), Plan, excused(lasting || (isAnnounced && s.Has(conditions)), 32)},
		{s.Has("will be|will fix|will do|will check|is going to|are going to|plans to|将于|即将") && !reported, Plan, 15},
		{s.Has(hedges), Plan, 30},
		{s.Has(states), Status, excused((lasting || s.Has(quirks+"|"+duties)) && !s.Ends("正常|成功|ok"), 28)},
		{isAppointment, Plan, excused(lasting || isAnnounced, 15)},
		{pattern().measure.MatchString(s.text), Status, excused(reported || isAnnounced || s.Has(quirks+"|"+duties), 24)},
		{s.isNarrative() && !reported, Status, excused(isAnnouncedStory, 26)},
		{s.Has(commentary), Reading, 25},
		{s.isPlatitude(), Unremarkable, excused(lasting, 30)},
		{s.Starts(reportStarts) || s.Has(reportWords), Status, 25},
	} {
		if !objection.present {
			continue
		}
		s.worth -= objection.penalty
		if objection.penalty > heaviest {
			heaviest = objection.penalty
			s.against = objection.reason
		}
	}
}
