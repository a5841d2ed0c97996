package failure

import "strings"

// identifyingWords returns the words of the cause that stay the same when it
// recurs: no paths, numbers, hosts, branch names or data.
func (r report) identifyingWords(d Diagnosis) []string {
	message := trimAdvice(r.cause.message) + r.missingSymbol()
	names := r.namingOf(d, lower(message))
	if names.allVary {
		message = dropOperand(strings.TrimPrefix(message, "[: "))
	}

	var words []string
	tokens := tokenize(message)
	for i, t := range tokens {
		word := lower(t.text)
		previous := plainWord(tokens, i-1)
		switch {
		case isHTTPStatus(word) && (len(words) == 0 || among(previous, "error http status code returned")):
			words = append(words, word)
		case !t.quoted && among(word, "at line column col char position"), names.isIncidental(tokens, i):
		default:
			for field := range strings.FieldsSeq(t.text) {
				words = appendStable(words, field)
			}
		}
	}
	return words
}

// trimAdvice cuts the suggestions and positions that follow a message only sometimes.
func trimAdvice(message string) string {
	folded := lower(message)
	end := len(message)
	if endsInPosition(folded) {
		if i := strings.LastIndex(folded, " at "); i > 0 {
			end = i
		}
	}
	for marker := range strings.SplitSeq("did you |perhaps you|maybe you|; see | see '| at position | at line | imported from | (line | [-w| (first use|`: | [recovered|\" because ", "|") {
		if i := strings.Index(folded[:end], marker); i > 0 {
			end = i + strings.IndexFunc(marker, func(r rune) bool { return !strings.ContainsRune(quotes, r) })
		}
	}
	if i := strings.Index(folded[:end], ". "); i > 0 && (symptomOf(folded[:i]) != "" || (strings.Count(folded[:i], " ") > 3 && symptomOf(folded[i:]) == "")) {
		end = i
	}
	return message[:end]
}

// missingSymbol returns the name that javac prints below "cannot find symbol".
func (r report) missingSymbol() string {
	if r.cause.folded == "cannot find symbol" {
		for _, l := range r.lines[r.at:] {
			if symbol, ok := strings.CutPrefix(l.text, "symbol:"); ok {
				return symbol
			}
		}
	}
	return ""
}

// dropOperand removes the unquoted name from "name: No such file or directory".
func dropOperand(message string) string {
	name, problem, found := strings.Cut(message, ": ")
	if found && (!strings.Contains(name, " ") || (isSystemError(lower(problem)) && !hasFailureWord(lower(name)))) {
		return problem
	}
	return message
}
