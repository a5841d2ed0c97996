package lesson

import (
	"regexp"
	"strings"
	"sync"
)

// leadIn matches one opening that shows annoyance or names a source, and adds nothing to the rule.
var leadIn = sync.OnceValue(func() *regexp.Regexp {
	const pause = `\s*(?:[,.:;!，。：；！—–]+|-+\s)\s*`
	return regexp.MustCompile(`(?i)^(?:[-*+•>]\s+|` +
		// Before a colon, "wrong" labels the mistake itself.
		`wrong\s*[,.;!]+\s*|` +
		// These are also ordinary words, so they count only before a pause: "no, use pnpm" but not "no emoji".
		`(?:no(?: no)*|nope|nah|wait|stop|again|once again|ok|okay|hey|ugh|oh|hmm|well|look|sorry|seriously|come on|yes|` +
		`note|remember|reminder|important|fyi|btw|correction|lesson|learning|learned|rule|tip|fix|solution|suggested fix|` +
		`(?:that's|thats|that is|this is|it's|you're) (?:wrong|incorrect|not (?:right|correct|it|what i \w+(?: for)?))|not like that|` +
		`(?:for the )?(?:second|third|fourth|last|\w+th) time(?: now)?|how many times[\w' ]{0,30}|` +
		`(?:the )?user (?:corrected(?: me)?|correction|feedback|said|says)|` +
		`不对|不是|不|错|错了|不行|不是这样|喂|哎|唉|大哥|注意|教训|等等|我?都?(?:跟你)?说[了过](?:多少|好几|很多)[遍次]了?)` + pause +
		`|(?:actually|please|pls|from now on|going forward|in (?:the )?future|next time|(?:as|like) i said|remember that|note that|` +
		`keep in mind that|(?:i|we)(?:'ve| have)? (?:already |just )?(?:told you|said|asked you)(?: before| already| again| twice)?(?: to| that)?|` +
		`(?:the )?user (?:told me|asked me|said|corrected me) (?:to|that)|i (?:want|need) you to|(?:it )?turns out(?: that)?)(?:` + pause + `|\s+)` +
		`|(?:其实|记住|我不是说过|我(?:都|已经|之前)?(?:跟你|和你)?说[过了]了?|告诉过你了?)[，,：:\s]*` +
		`)`)
})

// openings are rewritten, where dropping them would change the meaning.
var openings = sync.OnceValue(func() []rewrite {
	return []rewrite{
		// Before a verb, "no" with no comma may be the negation itself: "no use sudo".
		{regexp.MustCompile(`(?i)^no ((?:don't|dont|do not|never|we|i|you|please) )`), "$1"},
		{regexp.MustCompile(`(?i)^not to `), "do not "},
		{regexp.MustCompile(`(?i)^(?:you|u) (?:keep |always |just )?(?:forgot|forgett?ing|forget) to (.*?)(?:,? again)?([.!]*)$`), "remember to $1$2"},
		{regexp.MustCompile(`(?i)^you (?:should have|should've) used `), "use "},
		{regexp.MustCompile(`(?i)^you (?:should|must) (not|never) `), "never "},
		{regexp.MustCompile(`(?i)^you (?:need to|have to|must) `), ""},
		{regexp.MustCompile(`^你(?:又|总是|老是)?忘(?:记了|记|了)`), "记得"},
	}
})

type rewrite struct {
	from *regexp.Regexp
	to   string
}

var signOff = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:,? (?:please|pls)|, (?:thanks|thank you|ok|okay|come on|again|i told you|like i said)|，谢谢)[.!。！]*$`)
})

// withoutChatter strips what people put around a correction.
func withoutChatter(sentence string) string {
	for found := leadIn().FindString(sentence); found != ""; found = leadIn().FindString(sentence) {
		sentence = sentence[len(found):]
	}
	for _, r := range openings() {
		sentence = r.from.ReplaceAllString(sentence, r.to)
	}
	return strings.TrimSpace(signOff().ReplaceAllString(sentence, ""))
}

// withoutReproach keeps the order in "you used npm again, use pnpm".
func withoutReproach(sentence string) string {
	i := strings.IndexAny(sentence, ",;，；—")
	if i < 0 {
		return sentence
	}
	opening := Read(sentence[:i])
	rest := withoutChatter(strings.TrimLeft(sentence[i:], ",;，；— "))
	if p := Read(rest); (isComplaint(opening) || opening.Starts(questionStarts)) && (p.Starts(imperatives) || p.Has(obligations)) {
		return rest
	}
	return sentence
}
