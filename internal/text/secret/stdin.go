package secret

import (
	"slices"
	"strings"
)

// findOnStandardInput finds what echo, printf, a here-string or an expect script feeds to a command that reads a password.
func findOnStandardInput(text string) (found []match) {
	for _, writer := range []string{"echo ", "printf ", "<<<"} {
		for at := range occurrences(text, writer) {
			start, end := lineAround(text, at)
			from := at + len(writer)
			reader := text[start:at]
			if writer != "<<<" {
				_, reader, _ = strings.Cut(text[from:end], "|")
				reader, _, _ = strings.Cut(strings.ReplaceAll(reader, "&&", "|"), "|")
			}
			if !readsPassword(reader) {
				continue
			}
			if m, ok := fedValue(text, from); ok {
				found = append(found, m)
			}
		}
	}
	return append(found, findAnswers(text)...)
}

// findAnswers finds the quoted text that a script sends right after it has waited for a password prompt.
func findAnswers(text string) (found []match) {
	for at := range occurrences(text, "expect") {
		prompt, rest, _ := strings.Cut(text[at:min(len(text), at+bareLookahead)], "send")
		quote := strings.IndexAny(rest, `"'`)
		isPrompt := strings.Contains(prompt, "assword") || strings.Contains(prompt, "assphrase")
		if !isPrompt || quote < 0 || !slices.Contains([]string{"", "--", "line("}, strings.TrimSpace(rest[:quote])) {
			continue
		}
		v := readValue(text, at+len(prompt)+len("send")+quote+1, "")
		if isFed(v.text) {
			found = append(found, match{v.from, v.end(text), "password"})
		}
	}
	return found
}

// readsPassword reports whether a command takes a secret from its standard input.
func readsPassword(command string) bool {
	arguments := strings.Fields(command)
	if len(arguments) == 0 || slices.Contains([]string{"grep", "rg", "sed", "awk", "jq", "tee"}, arguments[0]) {
		return false
	}
	if slices.Contains(arguments, "sudo") && (slices.Contains(arguments, "-S") || slices.Contains(arguments, "-kS")) {
		return true
	}
	return slices.ContainsFunc(arguments, func(argument string) bool {
		return hasAnySuffix(argument, "passwd", "-stdin", "-token") || hasAnyPrefix(argument, "--passphrase", "--password") ||
			slices.Contains([]string{"login", "secret", "secrets", "kinit", "cryptsetup", "su"}, argument)
	})
}

// fedValue reads the first argument that is neither an option nor a format. Of user:password it takes the password.
func fedValue(text string, at int) (match, bool) {
	v := readValue(text, skip(text, at, isSpace), "|;")
	for range 2 {
		if hasAnyPrefix(v.text, "-", "%s") {
			v = readValue(text, skip(text, v.end(text)+len(v.quote), isSpace), "|;")
		}
	}
	m := match{v.from, v.end(text), "password"}
	fed := v.text
	if user, password, isPair := strings.Cut(fed, ":"); isPair && consistsOf(user, isWord) {
		m.from += len(user) + 1
		fed = password
	}
	return m, isFed(fed)
}

// isFed judges what a command is given as its password.
func isFed(fed string) bool {
	return len(fed) >= 4 && consistsOf(strings.ReplaceAll(fed, `\n`, ""), isBare) && !isPlaceholder(fed) && !isProse(fed) && !namesACredential(fed)
}
