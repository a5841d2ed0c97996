package keeper

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/lesson"
	"hone/internal/shell"
)

// sentence is one sentence of a passage, without any label that announced it.
type sentence struct {
	text string
	lesson.Prose
	words []string
	label title
	// field means that it has some other label, as the rows of a report do.
	field bool

	category Category
	worth    int
	against  Reason
}

func sentenceOf(text string, label title) sentence {
	s := sentence{text: text, label: label}
	if name, rest := cutLabel(text); name != "" {
		switch t := titleOf(name); {
		case t.weight > 0:
			// A label that says whose preference it is stays.
			if s.label = t; t.category != Preference || lesson.Read(name).Length() == 1 {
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
	return s
}

// signal is one thing that speaks for a sentence.
type signal struct {
	present  bool
	category Category
	worth    int
}

// judge scores a sentence: its strongest signal, a little for each further one, what stands over it, and what speaks against it.
func (s *sentence) judge(in section) {
	if s.against = s.unfit(); s.against != "" {
		return
	}
	signals := slices.DeleteFunc(s.signals(), func(found signal) bool { return !found.present })
	slices.SortStableFunc(signals, func(a, b signal) int { return b.worth - a.worth })
	for i, found := range signals {
		if i == 0 {
			s.category, s.worth = found.category, found.worth
		} else if i < 3 && found.worth >= 40 {
			s.worth += 6
		}
	}
	over := in.title
	if s.label.weight != 0 && (s.label.category != "" || over.category == "") {
		over = s.label
	}
	if over.category != "" {
		if s.worth < Threshold || over.category == Decision || over.category == Preference {
			s.category = over.category
		}
		// Being announced is most of the way, so what the sentence itself shows counts for less.
		if s.worth < 40 {
			s.worth = 0
		}
		s.worth = max(s.worth*2/3, s.substance())
	}
	s.worth += over.weight
	s.against = over.against
	if s.label.weight > 0 {
		s.worth += 8
	}
	s.weighAgainst(over.category != "")
	s.category, s.against, s.worth = cmp.Or(s.category, Fact), cmp.Or(s.against, Unremarkable), min(max(s.worth, 0), 100)
}

// substance is what an announced sentence earns by being a statement of its kind, rather than a title, a scrap or a story.
func (s *sentence) substance() int {
	states := s.isPresent() || lesson.IsOrder(s.text) || s.Has(conditions)
	switch {
	case s.Length() < 4, s.Has(platitudes):
		return 0
	case s.label.category != "":
		return 18
	case s.category == Decision && s.Has(choices), s.category == Preference:
		return 18
	case s.category != Decision && states && s.Length() >= 5 && (!s.Has("was|were|wasnt|werent|already") || lesson.IsOrder(s.text)):
		return 18
	}
	return 0
}

// unfit says why a sentence could not be kept whatever it meant, or "".
func (s *sentence) unfit() Reason {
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
	case s.Starts(blanks) && !s.Has(duties+"|"+standing+"|"+quirks+"|无论"):
		return Status
	}
	return ""
}

func (s *sentence) signals() []signal {
	order, present := lesson.IsOrder(s.text), s.isPresent()
	conditional, specific := s.Has(conditions), pattern().specific.MatchString(s.text)
	wished := s.Has(wishes) && s.hasPerson()
	decided := !s.Has(dithering)
	return []signal{
		{s.Has(tastes) && !s.Has("likes and|likes on|prefer not to say") && (s.hasPerson() || s.Starts(tastes)), Preference, 66},
		{wished && (s.isStanding() || s.Has("not to|to stop|no more|不要|别再|不许|必须|都|每")), Preference, 62},
		{s.wantsAWay(), Preference, 56},
		{wished && conditional && s.Has("wants|expects|要求|希望|嫌"), Preference, 50},
		{wished, Preference, 22},
		{s.Has(resolutions) && decided && s.Length() >= 5, Decision, 56},
		{s.Has(switches) && s.Has(grounds) && decided, Decision, 54},
		{s.Has("from now on|going forward|from here on|starting today|今后|从现在起|从今天起") && decided, Decision, 61},
		{s.isStanding() && decided, Lesson, 58},
		{s.Has(duties) && !s.Starts("must"), Lesson, 44},
		{s.Has(duties) && !s.Starts("must") && (conditional || specific), Lesson, 51},
		{s.Starts(prohibitions) && s.Length() >= 5, Lesson, 52},
		{s.Has(discoveries) && present, Lesson, 44},
		{s.Has(discoveries) && present && !s.Has("was|were|had|了") && (conditional || !s.Has("发现")), Lesson, 54},
		{s.Has(quirks) && present && !s.field, Lesson, 50},
		{order && conditional && s.Length() >= 6, Lesson, 42},
		{order && s.Has("before|whenever|when|instead of|rather than|or|so|because|not|之前|前先|时先|时要|时用|而不是|所以") && s.Length() >= 7, Lesson, 50},
		{order, Lesson, 20},
		{s.Has(whereabouts) && s.Length() >= 4, Fact, 52},
		{present && s.Has(rhythms) && s.Length() >= 6 && !s.field, Fact, 44},
		{present && s.Has(rhythms) && s.Length() >= 6 && !s.field && (specific || s.Has("every|each|每")), Fact, 50},
		{present && s.Length() >= 7 && s.explains(), Fact, 50},
		{present && s.Length() >= 6 && specific && !s.field, Fact, 38},
		{present && s.Length() >= 5, Fact, 26},
	}
}

// explains reports whether a statement goes on to what follows from it, or to what one might wrongly think.
func (s *sentence) explains() bool {
	for _, joint := range []string{", so ", ", not ", ", which means", "; ", "，所以", "，不是", "，而不是"} {
		if before, after, found := strings.Cut(s.text, joint); found {
			first, second := sentenceOf(before, title{}), sentenceOf(after, title{})
			return first.isPresent() && !first.isNarrative() && (joint != "; " || second.isPresent() || lesson.IsOrder(after))
		}
	}
	return s.Has("needs") && s.Has("to|before|first|on|for|or") && pattern().specific.MatchString(s.text)
}

func (s *sentence) hasPerson() bool {
	first, _ := utf8.DecodeRuneInString(s.text)
	// A name, or a word for someone, comes just before the verb.
	return s.Has(people) || isWide(first) || slices.ContainsFunc(s.words[1:min(len(s.words), 5)], func(word string) bool {
		return among(word, "prefers|likes|loves|dislikes|hates|wants|expects|asked|said|says|told|insists|would|doesnt|does|cant|goes|favourite|favorite")
	})
}

// wantsAWay tells "wants migrations reviewed first" from "wants a summary".
func (s *sentence) wantsAWay() bool {
	next := wordAfter(s.Prose, "wants|expects")
	return next != "" && !among(next, errands) && s.Length() >= 5
}

// isStanding reports whether a sentence says how things always are, or are always to be done.
func (s *sentence) isStanding() bool {
	if s.Has(standing) && !s.Has("以后再|点以后") {
		return true
	}
	for i, word := range s.words[:max(len(s.words)-1, 0)] {
		if word != "always" && word != "never" {
			continue
		}
		next, before := s.words[i+1], s.words[max(i-1, 0)]
		passive := among(before, "is|are|be|must|should|and") && i > 0
		if !among(next, pleasantries) && !among(before, "as|has|have|had|was|were|ive") && (passive || !isPast(next)) && !strings.Contains(s.text, "lways-") {
			return !s.field || !strings.HasSuffix(next, "s")
		}
	}
	return false
}

// isPresent reports whether a sentence has a verb in the simple present, as statements of lasting things do.
func (s *sentence) isPresent() bool {
	for i := 1; i < len(s.words)-1; i++ {
		word, next := s.words[i], s.words[i+1]
		if word[0] >= utf8.RuneSelf {
			return s.Has(presentVerbs + "|" + quirks)
		}
		if among(word, "is|are") && len(next) > 5 && strings.HasSuffix(next, "ing") {
			return false
		}
		thirdPerson := len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !isPast(next) &&
			!among(s.words[i-1], "the|a|an|of|for|to|in|on|with|all|some|new|two|three|and")
		if thirdPerson || among(word, presentVerbs) {
			return true
		}
	}
	return false
}

// isNarrative reports whether a sentence tells of something that was done.
func (s *sentence) isNarrative() bool {
	if len(s.words) == 0 {
		return false
	}
	if s.Starts(doneStarts) && !s.Has("前|时|后|要") || s.Has(doneMarks) || s.Ends("了") {
		return true
	}
	for i, word := range s.words[:min(len(s.words), 5)] {
		if among(word, "is|are|be|get|gets|if|when|before|after|wants|prefers|likes|expects|needs|must|never|always|dont|not") {
			break
		}
		if isPast(word) && (i == 0 || !among(s.words[i-1], "the|a|an|all|any|every|for|of|with|use")) {
			return true
		}
	}
	return false
}

// dangles reports whether a sentence points at something outside itself.
func (s *sentence) dangles() bool {
	return (s.Starts(danglingStarts) && !s.Starts(groundedStarts)) || s.Has(danglingWords)
}

func (s *sentence) weighAgainst(isAnnounced bool) {
	lasting := s.isStanding()
	// These tell of an event, but the event is the decision, the discovery or the instruction.
	reported := lasting || s.Has(resolutions+"|"+discoveries) || (s.worth >= Threshold && s.Has(wishes+"|"+switches+"|"+tastes))
	timeless := s.Has("starting today|as of today|learned today|decided today|today i learned|从今天起") || (lasting && !s.Has("tomorrow|tonight|明天|今晚"))
	excused := func(when bool, penalty int) int {
		if when {
			return penalty / 4
		}
		return penalty
	}
	heaviest := 0
	for _, objection := range []struct {
		present bool
		reason  Reason
		penalty int
	}{
		{s.Has(passing) || (s.Has(days) && !s.Has(rhythms)), Status, excused(timeless, 32)},
		{s.Starts(planStarts) && !s.Starts("next time"), Plan, excused(lasting || (isAnnounced && s.Has(conditions)), 32)},
		{s.Has("will be|is going to|are going to|plans to|将于|即将") && !reported, Plan, 15},
		{s.Has(hedges), Plan, 30},
		{s.Has(states), Status, excused(lasting || s.Has(quirks+"|"+duties), 28)},
		{pattern().measure.MatchString(s.text), Status, excused(reported || isAnnounced || s.Has(quirks+"|"+duties), 24)},
		{s.isNarrative() && !reported, Status, excused(isAnnounced && (s.category == Decision || s.label.category != "" || lesson.IsOrder(s.text)), 26)},
		{s.Has(commentary), Reading, 25},
		{s.Has(platitudes), Unremarkable, 12},
		{s.Starts(reportStarts) || s.Has("now calls|now returns|now supports|this use case"), Status, 25},
	} {
		if !objection.present {
			continue
		}
		if s.worth -= objection.penalty; objection.penalty > heaviest {
			heaviest, s.against = objection.penalty, objection.reason
		}
	}
}
