package detect

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/ansi"
)

// The words must end their clause or name a procedure: "remember this: I use tabs" states a preference.
var rememberWording = sync.OnceValue(func() *regexp.Regexp {
	const (
		lead      = `(?:^|[.!,;，。！；—-]\s*|\b(?:please|and|now|then|ok|okay|great|you|should)\s+)`
		procedure = `(?:procedure|process|workflow|steps|recipe|routine|sequence)`
		end       = `(?:\s+(?:one|please|for (?:the )?(?:next time|later|future)))*\s*(?:[.!?,;]|$)`
	)
	return regexp.MustCompile(lead + `(?:remember|memori[sz]e) (?:all )?(?:this|that|these)(?: \w+)?? ` + procedure + `|` +
		lead + `(?:remember|memori[sz]e) (?:all )?(?:this|that)` + end + `|` +
		lead + `remember how (?:to do (?:this|that|it)|(?:you|we) (?:just )?did (?:this|that|it))(?:[^?]*$)|` +
		lead + `(?:save|keep|turn|make|record|write) (?:this|that|these|it)(?: \w+)?? (?:as|into|a) (?:an? )?(?:reusable )?skill\b|` +
		`(?:记住|记下|保存)(?:这个|这套|这些|刚才的?)[^，。：:]{0,6}(?:流程|步骤|做法|方法|操作)|` +
		`(?:记住这个|记下来)[吧了]?\s*(?:[。！，,.!]|$)|(?:存|做|写|生成)[成为]?(?:一个)?技能`)
})

// AsksToRemember reports whether a user's turn asks for the work just done to be kept as a procedure.
func AsksToRemember(text string) bool {
	text = strings.ToLower(strings.TrimSpace(ansi.Strip(text)))
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	// Most turns are settled without compiling the expression.
	return mentions("remember", "memori", "skill", "记", "保存", "技能") &&
		!mentions("do you remember", "don't", "do not", "no need", "不要", "不用", "别") && rememberWording().MatchString(text)
}
