package preference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/model/lesson"
)

const (
	lasting = `always|never|from now on|going forward|in future|in the future|by default|prefer|prefers|stop|only|every time|
		以后|今后|总是|始终|一律|都|永远|默认|每次|喜欢|别再|不要再`
	temporary = `this time|for now|just this|this one|today|this message|this question|这次|暂时|今天|这条`
	// artefacts are things that the agent makes. How they are written is a project's rule, not a person's taste.
	artefacts = `commit|commits|code|comment|comments|readme|docs|documentation|pr|file|files|log|logs|email|emails|customer|customers|client|clients|
		issue|issues|ticket|tickets|提交|代码|注释|文档|邮件|客户`
	replies  = `answer|answers|reply|replies|respond|response|responses|speak|talk|write to me|回答|回复|交流|沟通|说话|跟我说`
	refusals = `dont|do not|never|stop|no|no more|without|hate|dislike|不要|别|不用|不喜欢|禁止`
)

type phrasings struct{ language, name, zone, choice *regexp.Regexp }

var phrasing = sync.OnceValue(func() phrasings {
	return phrasings{
		language: regexp.MustCompile(`(?i)\b(?:in|speak) ((?:(?:simplified|traditional|british|american) )?(?:english|chinese|` +
			`mandarin|cantonese|japanese|korean|spanish|french|german|portuguese|italian|russian|dutch|polish|turkish|arabic|` +
			`hindi|vietnamese))\b|[用说]\s?((?:简体|繁体)?(?:中文|英文|英语|日语|日文|粤语))`),
		name: regexp.MustCompile(`(?i:^(?:please |just |you can |from now on,? |always )*call me) ` +
			`"?(\p{Lu}[\p{L}.]*(?: \p{Lu}\p{L}*)?)"?(?i: from now on| please)?$|` +
			`(?:以后|请|就)(?:请|都|就)?(?:叫|称呼)我为?[“"]?([^\s“”"]{1,6}?)[”"]?(?:就好|就行|吧)?$`),
		zone: regexp.MustCompile(`(?:(?i:my time ?zone is) |我的时区是\s?)([A-Z][\w/+:-]+)`),
		choice: regexp.MustCompile(`(?i)^(?:i|(?:the )?user) (?:always |much |really )?prefers? ([\w+#.-]+(?: [\w+#.-]+)?) ` +
			`(?:over|to) ([\w+#.-]+(?: [\w+#.-]+)?)$`),
	}
})

// Infer finds the standing preferences in what a user said. It knows a few that most people have,
// and leaves everything else to the rules that recurring corrections become.
func Infer(said string) (requests []Request) {
	const longest = 1000 // More is pasted text.
	if len(said) > longest {
		return nil
	}
	for _, sentence := range lesson.Sentences(strings.Join(strings.Fields(said), " ")) {
		whole := lesson.Read(sentence)
		if whole.Has(temporary) || whole.Has(artefacts) || lesson.IsQuestion(sentence) {
			continue
		}
		for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",;，；", r) }) {
			key, value := inferClause(strings.Trim(clause, " .!。！"), whole.Has(lasting))
			if key != "" && !slices.ContainsFunc(requests, func(w Request) bool { return w.Key == key }) {
				requests = append(requests, Request{Key: key, Value: value})
			}
		}
	}
	return requests
}

func inferClause(clause string, lasts bool) (key, value string) {
	p := lesson.Read(clause)
	find := phrasing()
	refuses := p.Has(refusals)
	if found := find.language.FindStringSubmatch(clause); found != nil && lasts && !refuses && p.Has(replies+"|跟我") {
		language := cmp.Or(found[1], found[2])
		if found[1] != "" {
			language = strings.ToUpper(language[:1]) + language[1:]
		}
		return "language", language
	}
	if found := find.name.FindStringSubmatch(clause); found != nil &&
		!p.Has("起床|开会|吃饭|一声|一下|去|来|asap|monday|tuesday|wednesday|thursday|friday") {
		return "name", cmp.Or(found[1], found[2])
	}
	if found := find.zone.FindStringSubmatch(clause); found != nil {
		return "timezone", found[1]
	}
	switch {
	case !lasts:
	case refuses && p.Has("emoji|emojis|表情"):
		return "emoji", "none"
	case refuses:
	case p.Has(replies) && p.Has("short|shorter|brief|briefly|concise|concisely|terse|简洁|简短"):
		return "reply_length", "short"
	case p.Has("metric units|metric system|公制") && !p.Has("imperial"):
		return "units", "metric"
	case p.Has("imperial units") && !p.Has("metric"):
		return "units", "imperial"
	}
	// The key names both options, so that a change of mind replaces the value.
	if found := find.choice.FindStringSubmatch(clause); found != nil && !lesson.Read(found[1]).Has("you|not|it|this|that") &&
		!lesson.Read(found[2]).Starts("be|it|this|that") {
		options := []string{strings.ToLower(found[1]), strings.ToLower(found[2])}
		slices.Sort(options)
		return strings.NewReplacer(" ", "_", "+", "p", "#", "sharp").Replace(options[0] + " or " + options[1]), found[1]
	}
	return "", ""
}
