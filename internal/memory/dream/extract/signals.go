package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/internal/model/lesson"
)

// signal is one thing that speaks for a sentence.
type signal struct {
	present  bool
	category Category
	worth    int
}

func (s *sentence) signals() []signal {
	return slices.Concat(s.preferenceSignals(), s.decisionSignals(), s.lessonSignals(), s.factSignals())
}

func (s *sentence) isSpecific() bool { return pattern().specific.MatchString(s.text) }

func (s *sentence) preferenceSignals() []signal {
	wished := s.Has(wishes) && s.hasPerson()
	isRule := s.isStanding() || s.Has("not to|to stop|no more|不要|别再|别给|别用|别发|不许|必须|都|每")
	wantsOfAgent := !s.Has("wants to") || s.Has("wants to be|wants to know|wants to see|wants to review|wants to approve")
	return []signal{
		{s.Has(preferenceVerbs) && !s.Has(compliments) && (s.hasPerson() || s.Starts(preferenceVerbs)), Preference, 66},
		{wished && !s.Has(falseDuties) && s.Length() >= 4 && isRule, Preference, 62},
		{s.statesLastingWish(), Preference, 56},
		{s.quotesABan(), Preference, 56},
		{wished && s.Has("to use|to keep|to write|to avoid|to ask|to check with") && s.Has(generalities), Preference, 54},
		{wished && s.Has(conditions) && s.Has("wants|expects|要求|希望|嫌") && wantsOfAgent, Preference, 50},
		{wished, Preference, 22},
	}
}

func (s *sentence) decisionSignals() []signal {
	if s.Has(nonDecisions) {
		return nil
	}
	resolved := s.Has(resolutions) && s.Length() >= 4
	// "Decided to merge the PR" settles one afternoon, and "decided to keep the monorepo" settles a question.
	isOneOff := (s.Has("decided to|agreed to|opted to") &&
		!among(wordAfter(s.Prose, "decided to|agreed to|opted to"), commitments)) ||
		(s.Has("chose|went with|going with") && !s.isSpecific())
	return []signal{
		{resolved && (!isOneOff || s.Has(generalities) || s.Has(reasonWords)), Decision, 56},
		{resolved, Decision, 42},
		{s.Has(switches) && s.Has(reasonWords) && !s.isTemporarySwitch(), Decision, 54},
		{s.Starts("we|well|我们") && s.Has("instead of|rather than|而不是") && !s.isNarrative(), Decision, 52},
		{s.Has("from now on|going forward|from here on|starting today|今后|从现在起|从今天起") && !s.Has("forward with"), Decision, 61},
	}
}

func (s *sentence) lessonSignals() []signal {
	order := s.isOrder()
	present := s.isPresent()
	conditional := s.Has(conditions)
	obliges := (s.Has(duties) && s.Length() >= 5) || (s.Has(limits) && s.Length() >= 7)
	duty := obliges && !s.Starts("must") && !s.Has(falseDuties)
	discovery := s.Has(discoveries) && present
	stillTrue := !s.Has("was|were|had|了") || s.Has("was that")
	return []signal{
		{s.isStanding() && !s.Has(nonDecisions), Lesson, 58},
		{duty, Lesson, 44},
		{duty && (s.isSpecific() || s.Has(generalities+"|before|first|when|if|not|never|stay|go|use|前|先|时|不要|必须|不得")), Lesson, 51},
		{s.Starts(prohibitions) && s.Length() >= 5 && !s.Has(falseDuties), Lesson, 52},
		{discovery && !s.Has("了"), Lesson, 44},
		{discovery && stillTrue && (conditional || !s.Has("发现")) && !s.Has("用户发现"), Lesson, 54},
		{s.Has(quirks) && present && !s.field, Lesson, 50},
		{order && conditional && s.Length() >= 6, Lesson, 42},
		{order && s.Has(occasions) && s.Length() >= 6, Lesson, 50},
		{order, Lesson, 20},
	}
}

func (s *sentence) factSignals() []signal {
	present := s.isPresent() && !s.field
	specific := s.isSpecific()
	recurs := present && s.Has(frequencies) && s.Length() >= 6
	return []signal{
		{(s.Has(locationPhrases) && s.Length() >= 3) || (s.Has("limit is") && specific), Fact, 52},
		{recurs, Fact, 44},
		{recurs && (specific || s.Has("every|each|每|只在周")), Fact, 50},
		{present && s.Length() >= 7 && s.explains(), Fact, 50},
		{present && s.Length() >= 5 && s.describesSetup(), Fact, 50},
		{!s.field && s.Length() >= 5 && s.describesAHabit(), Fact, 50},
		{present && pattern().naming.MatchString(s.text), Fact, 50},
		{present && s.Length() >= 6 && specific, Fact, 38},
		{present && s.Length() >= 5, Fact, 26},
	}
}

// describesSetup reports whether a sentence says how something permanent is set up, or how someone goes about things.
func (s *sentence) describesSetup() bool {
	opening := lesson.Read(strings.Join(s.words[:min(len(s.words), 4)], " "))
	if s.words[0][0] >= utf8.RuneSelf {
		return opening.Has(permanentThings) && (s.Has(arrangements) || (s.Has("是") && s.isSpecific())) && !s.Has("了")
	}
	for i, word := range s.words[:min(len(s.words)-1, 7)] {
		switch subject := lesson.Read(strings.Join(s.words[:i], " ")); {
		case i == 0:
		case among(word, arrangements):
			return (s.isSpecific() && !among(word, "starts|ends")) || subject.Has(permanentThings+"|"+people)
		case among(word, "is|are"):
			rest := lesson.Read(strings.Join(s.words[i+1:], " "))
			identifies := rest.Starts("a|an|in|on|at|under|the") && s.isSpecific()
			return rest.Starts(constructions) || (subject.Has(permanentThings) && (identifies || subject.Has(family)))
		case subject.Ends(people) && (strings.HasSuffix(word, "s") || word == "doesnt"):
			return !among(word,
				"has|was|wants|asks|needs|says|thinks|agrees|seems|sounds|likes|loves|confirms|plans|hopes|feels") &&
				!s.Has("know|doesnt have")
		}
	}
	return false
}

// describesAHabit reports whether a sentence starts with a name and says what that person does, or never does.
func (s *sentence) describesAHabit() bool {
	if first, _ := utf8.DecodeRuneInString(s.text); !unicode.IsUpper(first) ||
		s.Starts(permanentThings+"|"+danglingStarts+"|everything|nothing") {
		return false
	}
	if s.words[1] == "works" {
		return among(s.words[2], "remotely|nights|weekends|part|mornings")
	}
	return among(s.words[1], habits) || (s.words[1] == "doesnt" && among(s.words[2], refusals))
}

// quotesABan reports whether a sentence is someone's own words, telling the agent to give something up.
func (s *sentence) quotesABan() bool {
	speaker, words := cutLabel(s.text)
	said := lesson.Read(words)
	return lesson.Read(speaker).Has(people) && said.Length() >= 4 && !said.Has("it|that|this|worry|"+falseDuties) &&
		(said.Starts("dont|do not|please dont|no more|不要|别再") ||
			(said.Starts("stop|please stop") && strings.HasSuffix(wordAfter(said, "stop"), "ing")))
}

// explains reports whether a statement goes on to what follows from it, or to what one might wrongly think.
func (s *sentence) explains() bool {
	for _, joint := range []string{", so ", ", not ", ", which ", "; ", "，所以", "，不是", "，而不是"} {
		if before, after, found := strings.Cut(s.text, joint); found {
			first := sentenceOf(before, title{})
			second := sentenceOf(after, title{})
			isStory := first.isNarrative() || second.isNarrative() || second.Starts("i|im|ill|我")
			follows := joint != "; " || second.isPresent() || second.isOrder()
			return second.Length() >= 3 && first.isPresent() && !isStory && follows
		}
	}
	// How something is, and then what to do about it: "The proxy drops uploads, use the VPN".
	if before, after, found := strings.Cut(s.text, ", "); found && s.isSpecific() {
		first := sentenceOf(before, title{})
		second := sentenceOf(after, title{})
		if first.Length() >= 4 && first.isPresent() && !first.isNarrative() && !first.isOrder() &&
			second.Starts("use|avoid|prefer|pass") {
			return true
		}
	}
	return s.Has("needs") && s.Has("to|before|first|on|for|or") && s.isSpecific()
}

func (s *sentence) hasPerson() bool {
	first, _ := utf8.DecodeRuneInString(s.text)
	// A name, or a word for someone, comes just before the verb.
	return s.Has(people) || isWide(first) || slices.ContainsFunc(s.words[1:min(len(s.words), 5)], func(word string) bool {
		return among(word,
			"prefers|likes|loves|dislikes|hates|wants|expects|asked|said|says|told|insists|would|doesnt|does|cant|"+
				"goes|favourite|favorite")
	})
}

// statesLastingWish tells "wants migrations reviewed first" from "wants a summary".
func (s *sentence) statesLastingWish() bool {
	next := wordAfter(s.Prose, "wants|expects")
	return next != "" && s.Length() >= 5 && (!among(next, oneOffRequests) || s.Has("every|each|whenever|by default|weekly|daily"))
}

// isOrder leaves out the verbs that read the same in the past tense.
func (s *sentence) isOrder() bool {
	return s.imperative && !s.Has(falseDuties) &&
		(!s.Starts("set up|put the|read the|split the") || s.Has("before you|every|when|whenever|first"))
}

// isStanding reports whether a sentence says how things always are, or are always to be done.
func (s *sentence) isStanding() bool {
	if s.Has(standing) && !s.Has("以后再|点以后|以后有|time slot|forward with") && !s.Ends("happened") {
		return true
	}
	for i, word := range s.words[:max(len(s.words)-1, 0)] {
		if word != "always" && word != "never" {
			continue
		}
		next := s.words[i+1]
		before := s.words[max(i-1, 0)]
		passive := i > 0 && (among(before, "is|are|be|must|should") || (before == "and" && !s.isNarrative()))
		if passive && among(next, complaints) {
			continue
		}
		isRemark := among(next, remarkWords) || among(before, "i|as|has|have|had|was|were|ive")
		if !isRemark && (passive || !isPast(next)) && !strings.Contains(s.text, "lways-") {
			return !s.field || !strings.HasSuffix(next, "s")
		}
	}
	return false
}

// isPresent reports whether a sentence has a verb in the simple present, as statements of lasting things do.
func (s *sentence) isPresent() bool {
	for i := 1; i < len(s.words)-1; i++ {
		word := s.words[i]
		next := s.words[i+1]
		if word[0] >= utf8.RuneSelf {
			return s.Has(presentVerbs + "|" + quirks + "|" + arrangements + "|每")
		}
		if among(word, "is|are") && len(next) > 5 && strings.HasSuffix(next, "ing") {
			return false
		}
		thirdPerson := len(word) > 3 && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !isPast(next) &&
			!among(next, "and|of") &&
			!among(s.words[i-1], "the|a|an|of|for|to|in|on|with|all|some|new|two|three|and")
		if thirdPerson || among(word, presentVerbs) || among(word, arrangements) {
			return true
		}
	}
	return false
}

// isNarrative reports whether a sentence tells of something that was done.
func (s *sentence) isNarrative() bool {
	if (s.Starts(doneStarts) && !s.Has("前|时|后|要")) || s.Has(doneMarks) ||
		(s.Ends("了") && !s.Has("除非|如果|要是|否则|不然|地址是|端口是|路径是|时区是")) {
		return true
	}
	// The first word of "Protected methods need..." only looks like a verb.
	if len(s.words) > 3 && among(s.words[2], "need|needs|must|require|requires|cannot|cant") &&
		!among(s.words[1], "it|we|i|they|he|she|user") {
		return false
	}
	for i, word := range s.words[:min(len(s.words), 5)] {
		if among(word, "is|are|be|get|gets|if|when|before|after|wants|prefers|likes|expects|needs|must|never|always|dont|not") ||
			(i > 0 && among(word, arrangements)) {
			break
		}
		if isPast(word) && !strings.Contains(s.text, "-"+word) &&
			(i == 0 || !among(s.words[i-1], "the|a|an|all|any|every|for|of|with|use")) {
			return true
		}
	}
	return false
}

// isPlatitude reports whether a sentence only praises something, as retrospectives do: "Thresholds matter — one size
// does not fit all".
func (s *sentence) isPlatitude() bool {
	headline, _ := cutLabel(s.text)
	praises := lesson.Read(headline).Ends("works|work|works well|matters|matter|helps|help|wins|value|flexibility|clarity")
	// A maxim may only lead in to the point: "Order matters a lot, switching the mode resets the model".
	return (s.Has(platitudes) && !s.Has(quirks)) ||
		(praises && !s.isOrder() && !s.Has("codespan|cause|causes|because|fails|breaks|unless"))
}

// isShortLived reports whether a sentence is about something that will be over by tomorrow, though it is worded like a fact.
func (s *sentence) isShortLived() bool {
	if s.label.category != "" || s.Has(frequencies+"|"+standing+"|if|when|unless|without|before") {
		return false
	}
	isReading := s.Has(measurements) && !s.Has(locationPhrases)
	isFailingCheck := s.Starts(checks) && s.Has(failures) && !s.Has("so|because|codespan")
	return s.Starts(shortLivedSubjects) || isReading || isFailingCheck
}

// isTemporarySwitch tells "switched branches because main was dirty" from a change of tools: its reason is over,
// or it names nothing.
func (s *sentence) isTemporarySwitch() bool {
	for _, joint := range []string{" because ", " since "} {
		if change, reason, found := strings.Cut(s.text, joint); found {
			why := sentenceOf(reason, title{})
			return !pattern().specific.MatchString(change) && why.isNarrative()
		}
	}
	return !s.isSpecific() && s.Length() < 7
}

// isVagueResolution reports whether a sentence only resolves to do better, as "Always test thoroughly" does.
func (s *sentence) isVagueResolution() bool {
	const longest = 13
	return s.Has(vagueGoals) && s.Length() <= longest && !s.isSpecific() && s.label.category != Preference &&
		s.label.category != Decision &&
		!s.Has("careful with|careful when|before|"+preferenceVerbs+"|"+locationPhrases+"|wants|expects|要求|希望|前|统一|一律")
}

// lacksSubject reports whether a sentence leaves its subject to the heading, as "Runs on port 8080" does.
func (s *sentence) lacksSubject() bool {
	return s.Starts(subjectlessStarts) ||
		(len(s.words) > 1 && among(s.words[0], arrangements) && !s.Starts("deploys|ships|bills|charges|routes|stores|hosts"))
}

// needsContext reports whether a sentence points at something outside itself.
func (s *sentence) needsContext() bool {
	return (s.Starts(danglingStarts) && !s.Starts(groundedStarts)) || s.Has(danglingWords)
}
