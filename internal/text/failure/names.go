package failure

import (
	"slices"
	"strings"

	"hone/internal/text/shell"
)

const (
	// fileTools quote only their operands, which differ from run to run.
	fileTools = "cat ls cp mv rm rmdir mkdir touch ln chmod chown stat du head tail wc sort find tar gzip unzip zip rsync scp diff"
	// incidentalNouns introduce a name that does not change the lesson.
	incidentalNouns = "branch file directory folder path pathspec refspec ref revision tag commit host hostname project " +
		"container thread pid"
	// essentialNouns introduce a name that decides the fix.
	essentialNouns = "module package crate library dependency plugin feature command script token encoding codec"
	builtinTypes   = "NoneType str bytes int float bool list dict tuple set function method module coroutine generator undefined null"
	// messageWords belong to a message even where a name could stand, or an operand spells one.
	messageWords = "file directory remote branch commit merge push pull config tag index repository stash test build run all " +
		"is has to and or not key name was does in of"
)

// naming decides which names in one message identify the failure. As a rule the
// name of something missing does, since each needs a fix of its own, and the
// name of something misused does not.
type naming struct {
	allVary  bool // every name is an operand or data, even a missing one
	absence  bool
	compiled bool
	operands []string
}

func (r report) namingOf(d Diagnosis, folded string) naming {
	fromGit := (d.Culprit.Program == "git" && r.cause.reporter == "") || strings.HasPrefix(d.Label, "vcs.")
	return naming{
		allVary: fromGit || (among(r.cause.reporter, fileTools) && !strings.Contains(folded, "option")) ||
			startsAny(d.Label, "fs.|net.|config.invalid-") || quotesData(folded),
		absence:  reportsAbsence(folded),
		compiled: strings.HasPrefix(d.Label, "build."),
		operands: r.operands(),
	}
}

// isIncidental reports whether tokens[i] is a name that may differ when the failure recurs.
func (n naming) isIncidental(tokens []token, i int) bool {
	t := tokens[i]
	previous := plainWord(tokens, i-1)
	word := lower(t.text)
	switch {
	case word == "", word[0] == '-':
		return false
	case t.quoted && (n.allVary || among(previous, incidentalNouns)):
		return true
	case !t.quoted && among(word, messageWords):
		return false
	case among(previous, "branch refspec ref hostname host project"):
		return true
	case n.allVary && (strings.Contains(word, ".") || among(word, "errno localhost") || slices.Contains(n.operands, t.text)):
		return true
	case n.absence, among(previous, essentialNouns), len(tokens) == 1:
		return false
	case t.quoted:
		return isChosenName(t.text)
	}
	return t.called || slices.Contains(n.operands, t.text) ||
		(i > 0 && plainWord(tokens, i+1) == "already") ||
		(n.compiled && (among(previous, "class variable method use") || looksLikeCode(t.text)))
}

// isChosenName tells a quoted name or datum from quoted syntax, a setting, a
// built-in type or another error's message.
func isChosenName(quoted string) bool {
	name := strings.TrimLeft(quoted, "$@%&*_")
	return name != "" && isAlphanumeric(name[0]) && !among(name, builtinTypes) &&
		(!isVariableName(name) || len(name) < 3) &&
		(!strings.Contains(name, " ") || !hasFailureWord(lower(name)))
}

// looksLikeCode matches snake_case, camelCase and dotted names.
func looksLikeCode(word string) bool {
	return strings.ContainsAny(word, "_.") || (!isUpper(word[0]) && word != lower(word))
}

func reportsAbsence(folded string) bool {
	return !strings.Contains(folded, "positional argument") && containsAny(" "+folded, "undefined:|undefined reference|undefined symbol|"+
		"undefined variable|undefined method|undefined subroutine|is undefined| undefined (type|"+
		"undeclared|not declared|not defined|unknown|unrecogni|unresolved|not found|cannot find|could not find|can't find|can't locate|"+
		"not exist| no |missing|implicit declaration|cannot import|not provide|not exported|not installed|not set|"+
		"unsupported|unexpected keyword|requires the|is required|invalid choice|not a git command")
}

// quotesData reports whether a message quotes the input that it choked on.
func quotesData(folded string) bool {
	return containsAny(folded, "invalid literal|could not convert|for input string|time data|invalid input syntax|"+
		"invalid date|integer expression|operator expected|not valid json")
}

// operands returns the arguments of the command, and of any that npm or
// `set -x` echoed, so that a wrapper does not hide them.
func (r report) operands() []string {
	const mostEchoes = 4
	calls := slices.Clone(r.calls)
	for i, echoes := r.at-1, 0; i >= 0 && echoes < mostEchoes; i-- {
		if text := r.lines[i].text; startsAny(text, "> |+ ") {
			calls = append(calls, shell.Calls(text[2:])...)
			echoes++
		}
	}
	var operands []string
	for _, c := range calls {
		if c.Program == "git" || !among(c.Sub, "install add get") { // these name dependencies
			operands = append(operands, c.Args...)
		}
	}
	return operands
}
