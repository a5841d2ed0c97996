package extract

import (
	"slices"
	"strings"

	"hone/internal/model/lesson"
)

// title is what a heading or a label says of the text under it.
type title struct {
	// category is set where it announces something lasting.
	category Category
	weight   int
	against  Reason
}

const (
	announced = 35
	hinted    = 8
)

func titleOf(text string) title {
	const longest = 8 // A longer line is a sentence, which may hold any of these words by chance.
	p := lesson.Read(pattern().date.ReplaceAllString(text, " "))
	if p.Length() > longest {
		return title{}
	}
	if p.Ends("learning") && (p.Length() == 1 || p.Starts("key|main|todays")) {
		return title{category: Lesson, weight: announced}
	}
	for _, kind := range []struct {
		cues string
		title
	}{
		{`pending decisions|open decisions|decisions needed|decision needed|待决`, title{"", -30, Plan}},
		{preferenceTitles, title{Preference, announced, ""}},
		{decisionTitles, title{Decision, announced, ""}},
		{lessonTitles, title{Lesson, announced, ""}},
		{factTitles, title{Fact, announced, ""}},
		{planTitles, title{"", -45, Plan}},
		{readingTitles, title{"", -25, Reading}},
		{workTitles, title{"", -20, Status}},
		{statusTitles, title{"", -2, Status}},
		{hintTitles, title{"", hinted, ""}},
	} {
		if p.Has(kind.cues) && (kind.weight < 0 || names(p, kind.cues)) {
			return kind.title
		}
	}
	return title{}
}

// titleOfEmoji reads the emoji in front of a line as its label.
func titleOfEmoji(emoji string) title {
	const marked = announced - labelBonus // It gets that bonus too, and is worth no more than a heading.
	switch {
	case strings.Contains(emoji, "💡"):
		return title{category: Lesson, weight: marked}
	case strings.Contains(emoji, "📌"):
		return title{category: Fact, weight: marked}
	case strings.ContainsAny(emoji, "✅❌🔄🤖✔⏳"):
		return title{weight: -12, against: Status}
	}
	return title{}
}

// names tells "Key decisions" and "Lessons from the outage" from a title that only holds the word, as "Rule engine" does.
func names(p lesson.Prose, cues string) bool {
	if p.Ends(cues) {
		return true
	}
	for _, joint := range []string{
		" and ", " from ", " for ", " of ", " on ", " about ", " made ", " taken ", " today ", " this ", " to ", " 与 ", " 和 ",
		" 及 ", " 总 结 ", " 记 录 ", " 更 新 ",
	} {
		if head, _, found := strings.Cut(p.Spaced(), joint); found && lesson.Read(head).Ends(cues) {
			return true
		}
	}
	return false
}

// headingOf is titleOf for what stands over other lines. Under "Decision: keep it" come the reasons, not more decisions.
func headingOf(text string) title {
	label, rest := cutLabel(text)
	if t := titleOf(label); rest != "" && t.category != "" {
		if lesson.Read(label).Ends("decisions|lessons|learned|learnings|preferences|rules|gotchas|facts|教训|经验") {
			return t
		}
		return title{weight: -1}
	}
	return titleOf(text)
}

// section is what all that stands over a passage says of it.
type section struct {
	title
	// topic is the nearest heading that names a subject, or "".
	topic string
	path  string
}

// sections remembers each heading's title, since many passages share one.
type sections map[string]title

func (known sections) of(over []string) (s section) {
	const longestRead = 400
	var path []string
	for depth, line := range slices.Backward(over) {
		text, _ := undecorated(line[:min(len(line), longestRead)])
		t, seen := known[text]
		if !seen {
			t = headingOf(text)
			known[text] = t
		}
		// The title of a whole day's log is a poor guide to any line in it.
		if depth == 0 && len(over) > 1 {
			t.weight /= 2
		}
		switch {
		case s.weight == 0:
			s.title = t
			if t.category != "" && len(path) > 0 {
				s.weight -= 10 // Something else stands in between.
			}
		case t.against == Reading && s.weight > 0:
			s.weight += t.weight
			s.against = Reading
		}
		if s.topic == "" && t == (title{}) {
			s.topic = topicIn(text)
		}
		path = append(path, strings.ToValidUTF8(text, ""))
	}
	slices.Reverse(path)
	s.path = strings.Join(path, " > ")
	return s
}

func topicIn(heading string) string {
	const longest = 6
	topic := strings.Trim(strings.Join(strings.Fields(pattern().date.ReplaceAllString(heading, " ")), " "), " -–—:：")
	_, named := cutLabel(topic)
	if lesson.Read(topic).Starts("project|new project|项目|新项目") {
		topic = named
	}
	p := lesson.Read(topic)
	namesNoSubject := p.Starts(idleTitles) || p.Ends(idleTitles) || p.Has("晚间|早间|夜间")
	if p.Length() == 0 || p.Length() > longest || namesNoSubject || strings.ContainsAny(topic, ":：") {
		return ""
	}
	return topic
}
