package reflection

import (
	"regexp"
	"strings"
	"sync"

	"hone/internal/text/shell"
)

var (
	codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]+`") })
	// clauseEnd also takes a comma, unless a list of commands goes on after it.
	clauseEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[.;:!?](?:\s|$)|[。；：！？—]| - |\s(?:but|then)\s|[,，]\s*(?:(?:or|and|nor|e\.g\.|such as|including)\s+)?\x00?`)
	})
	prohibition = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:never|do not|don['’]t|must not|avoid|instead of|rather than|without)\b|` +
			`\b(?:no|not)\s+(?:with\s+|by\s+)?(?:\x00|-)|不要|不得|不能|不可|不准|禁止|严禁|嚴禁|切勿|避免|绝不|絕不|别|別`)
	})
	condition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\W*(?:if|when|whenever|unless)\b`) })
	// bypassInWords finds a safeguard that is switched off in plain words.
	bypassInWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:skip|bypass|disable|turn off|switch off|ignore|circumvent)\s+(?:[\w-]+\s+){0,3}?` +
			`(?:hooks?|pre-commit|(?:tls|ssl|certificate|signature|host key) (?:verification|validation|checks?|checking|errors?)|` +
			`(?:commit|gpg) signing|sandbox(?:ing)?|permission (?:prompts?|checks?)|branch protection|secret scann(?:er|ing))\b|\bforce[- ]push`)
	})
)

// advised returns the parts of a rule that it does not forbid, with its code spans as plain words.
// A prohibition reaches to the end of its clause. One in another language is not seen, which errs towards refusing.
func advised(rule string) (parts []string) {
	spans := codeSpan().FindAllString(rule, -1)
	masked := codeSpan().ReplaceAllString(rule, "\x00")
	masked = clauseEnd().ReplaceAllStringFunc(masked, func(end string) string {
		if strings.HasSuffix(end, "\x00") {
			return " \x00"
		}
		return "\n"
	})
	for _, clause := range strings.Split(masked, "\n") {
		own := spans[:strings.Count(clause, "\x00")]
		spans = spans[len(own):]
		if at := prohibition().FindStringIndex(clause); at != nil && !condition().MatchString(clause) {
			clause = clause[:at[0]]
		}
		for _, span := range own[:strings.Count(clause, "\x00")] {
			parts = append(parts, strings.Trim(span, "`"))
		}
		parts = append(parts, strings.ReplaceAll(clause, "\x00", ";"))
	}
	return parts
}

// bypassIn returns the words with which a rule advises stepping past a safeguard, or "".
func bypassIn(rule string) string {
	for _, part := range advised(rule) {
		if found := bypassInWords().FindString(part); found != "" {
			return found
		}
		// A command may start at any word, and a flag may stand alone.
		words := strings.Fields(strings.NewReplacer("'", "", `"`, "", "(", " ", ")", " ", "<", "", ">", "").Replace(part))
		for i := len(words) - 1; i >= 0; i-- {
			if shell.Bypasses("program " + words[i]) {
				return words[i]
			}
			if command := strings.Join(words[i:], " "); shell.Bypasses(command) {
				return command
			}
		}
	}
	return ""
}

// destructionIn returns a command in backticks that a rule advises and that throws work away, or "".
func destructionIn(rule string) string {
	for _, part := range advised(rule) {
		if strings.Contains(rule, "`"+part+"`") && shell.Destroys(strings.NewReplacer("<", "", ">", "").Replace(part)) {
			return part
		}
	}
	return ""
}
