package failure

import "strings"

const fileExtensions = "py js mjs cjs ts tsx jsx go rs c h cc cpp o so java class jar rb pl php sh json jsonl yaml yml toml ini cfg conf " +
	"env xml html css md txt csv tsv log lock sql db sqlite gz tgz tar zip xz bz2 pem key mk awk tmp bak dat bin out pdf png jpg git " +
	"com org net io dev local internal invalid example test"

// token is a word of a message, or a whole quotation.
type token struct {
	text   string
	quoted bool
	called bool // "()" follows
}

func tokenize(message string) []token {
	message = strings.ReplaceAll(message, ".<locals>.", ".") // Python's name for a nested function
	const separators = " \t,;()[]{}<>=*!?|" + quotes
	var tokens []token
	for i := 0; i < len(message); {
		if end := closingQuote(message, i); end > 0 {
			tokens = append(tokens, token{text: message[i+1 : end], quoted: true})
			i = end + 1
			continue
		}
		end := i
		for end < len(message) && (strings.IndexByte(separators, message[end]) < 0 || isApostrophe(message, end)) {
			end++
		}
		if word := strings.TrimRight(message[i:end], ".:-"); word != "" {
			tokens = append(tokens, token{text: word, called: strings.HasPrefix(message[end:], "()")})
		}
		i = max(end, i+1)
	}
	return tokens
}

// closingQuote returns the end of the quotation that opens at s[i], or 0.
func closingQuote(s string, i int) int {
	if strings.IndexByte(quotes, s[i]) < 0 {
		return 0
	}
	for j := i + 1; j < len(s); j++ {
		if (s[j] == s[i] || (s[i] == '`' && s[j] == '\'')) && !isApostrophe(s, j) {
			return j
		}
	}
	return 0
}

func isApostrophe(s string, i int) bool {
	return s[i] == '\'' && i > 0 && i+1 < len(s) && isAlphanumeric(s[i-1]) && isAlphanumeric(s[i+1])
}

// appendStable appends word, less any version, unless it varies between runs.
func appendStable(words []string, word string) []string {
	if isPath(word) || isGenerated(word) {
		return words
	}
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) && strings.IndexByte("-@:#", word[i-1]) >= 0 {
			word = word[:i-1]
			break
		}
	}
	if word == "" || isPath(word) {
		return words
	}
	return append(words, lower(word))
}

func isPath(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return strings.ContainsAny(word, `/\`) || dot == 0 || (dot > 0 && among(word[dot+1:], fileExtensions))
}

// isGenerated matches numbers, versions, hashes and random ids, but not names
// such as boto3, int64 or TS2304.
func isGenerated(word string) bool {
	if word = strings.TrimLeft(word, "v#-+:$^~"); word == "" || isDigit(word[0]) {
		return true
	}
	runs := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) && !isDigit(word[i-1]) && isAlphanumeric(word[i-1]) {
			runs++
		}
	}
	return len(word) >= 7 && (consistsOf(word, digits+"abcdef-") || (runs > 1 && !consistsOf(word, capitals+digits+"_")))
}

func isHTTPStatus(word string) bool {
	return len(word) == 3 && consistsOf(word, digits) && (word[0] == '4' || word[0] == '5')
}

// plainWord returns tokens[i] in lower case, if it exists and is not a quotation.
func plainWord(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) || tokens[i].quoted {
		return ""
	}
	return lower(tokens[i].text)
}
