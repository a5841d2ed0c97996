package failure

import (
	"slices"
	"strings"
)

const (
	// fileTools quote only their operands, which differ from run to run.
	fileTools = "cat ls cp mv rm rmdir mkdir touch ln chmod chown stat du head tail wc sort find tar gzip unzip zip rsync scp diff"
	// incidentalNouns introduce a name that does not change the lesson.
	incidentalNouns = "branch file directory folder path pathspec refspec ref revision tag commit host hostname project " +
		"container thread pid"
	fileExtensions = "py js mjs cjs ts tsx jsx go rs c h cc cpp o so java class jar rb pl php sh json jsonl yaml yml toml ini cfg conf " +
		"env xml html css md txt csv tsv log lock sql db sqlite gz tgz tar zip xz bz2 pem key mk awk tmp bak dat bin out pdf png jpg git " +
		"com org net io dev local internal invalid example test"
)

// token is a word of a message, or a whole quotation.
type token struct {
	text   string
	quoted bool
}

// identifyingWords returns the words of the cause that stay the same when it
// recurs: no paths, numbers, hosts, branch names or data.
func (r report) identifyingWords(d Diagnosis) []string {
	message := trimAdvice(r.cause.message) + r.missingSymbol()
	folded := lower(message)
	fromGit := d.Culprit.Program == "git" && r.cause.reporter == "" || strings.HasPrefix(d.Label, "vcs.")
	// In these messages every name is an operand. Elsewhere a name is the point.
	namesVary := fromGit || among(r.cause.reporter, fileTools) && !strings.Contains(folded, "option") ||
		startsAny(d.Label, "fs.|net.|config.invalid-") || quotesData(folded)
	if namesVary {
		message = dropOperand(strings.TrimPrefix(message, "[: "))
	}

	// A compiler quotes the code at fault, which matters only if it is a missing name.
	quotesCode := (strings.HasPrefix(d.Label, "build.") || strings.Contains(r.cause.shown, "error[")) && !reportsAbsence(folded)

	var words []string
	previous := ""
	for _, t := range tokenize(message) {
		word := lower(t.text)
		switch {
		case isHTTPStatus(word) && (len(words) == 0 || among(previous, "error http status code returned")):
			words = append(words, word)
		case !t.quoted && among(word, "at line column col char position"):
		case quotesCode && word != "" && (t.quoted && isAlphanumeric(word[0]) || among(previous, "class variable method use")):
		case strings.HasPrefix(word, "-"):
			words = appendStable(words, t.text)
		case t.quoted && (namesVary || among(previous, incidentalNouns)):
		case among(previous, "branch refspec ref hostname host project") && !among(word, "is has to and or not key name was does in of"):
		case namesVary && (strings.Contains(word, ".") || among(word, "errno localhost") || r.isOperand(t.text) && !isMessageWord(word)):
		case t.quoted:
			for field := range strings.FieldsSeq(t.text) {
				words = appendStable(words, field)
			}
		default:
			words = appendStable(words, t.text)
		}
		if previous = word; t.quoted {
			previous = ""
		}
	}
	return words
}

// isMessageWord protects the words of a message from an operand that spells one.
func isMessageWord(word string) bool {
	return among(word, "file directory remote branch commit merge push pull config tag index repository stash")
}

func reportsAbsence(folded string) bool {
	return containsAny(folded, "undefined|undeclared|not declared|not defined|unknown|unresolved|not found|cannot find|"+
		"not exist|no such|no rule|no member|no method|no field|implicit declaration|could not find")
}

// quotesData reports whether a message quotes the input that it choked on.
func quotesData(folded string) bool {
	return containsAny(folded, "invalid literal|could not convert|for input string|time data|invalid input syntax|"+
		"invalid date|integer expression|not valid json")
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
	if i := strings.Index(folded[:end], ". "); i > 0 && (symptomOf(folded[:i]) != "" || strings.Count(folded[:i], " ") > 3 && symptomOf(folded[i:]) == "") {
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
	if found && (!strings.Contains(name, " ") || isSystemError(lower(problem)) && !hasFailureWord(lower(name))) {
		return problem
	}
	return message
}

func (r report) isOperand(word string) bool {
	for _, c := range r.calls {
		if slices.Contains(c.Args, word) {
			return true
		}
	}
	return false
}

func tokenize(message string) []token {
	const separators = " \t,;()[]{}<>=*!?|" + quotes
	var tokens []token
	for i := 0; i < len(message); {
		if end := closingQuote(message, i); end > 0 {
			tokens = append(tokens, token{message[i+1 : end], true})
			i = end + 1
			continue
		}
		end := i
		for end < len(message) && (strings.IndexByte(separators, message[end]) < 0 || isApostrophe(message, end)) {
			end++
		}
		if word := strings.TrimRight(message[i:end], ".:-"); word != "" {
			tokens = append(tokens, token{text: word})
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
		if (s[j] == s[i] || s[i] == '`' && s[j] == '\'') && !isApostrophe(s, j) {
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
	return strings.ContainsAny(word, `/\`) || dot == 0 || dot > 0 && among(word[dot+1:], fileExtensions)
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
	return len(word) >= 7 && (consistsOf(word, digits+"abcdef-") || runs > 1 && !consistsOf(word, capitals+digits+"_"))
}

func isHTTPStatus(word string) bool {
	return len(word) == 3 && consistsOf(word, digits) && (word[0] == '4' || word[0] == '5')
}
