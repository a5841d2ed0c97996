package shell

import (
	"strings"
	"unicode"
)

const (
	// commonPrograms start a command far more often than a sentence.
	commonPrograms = "python pytest ruff mypy tox node npx bunx uvx tsc eslint prettier vitest jest ruby perl php java javac " +
		"mvn gradle gcc g++ clang rustc gofmt cmake curl wget ssh scp rsync tar unzip jq yq sed awk grep rg ls cd cp mv rm " +
		"mkdir chmod chown ln psql sqlite3 mysql redis-cli bash sh zsh sudo lsof pkill ffmpeg xargs"
	// verbPrograms are also English words, so they need more evidence.
	verbPrograms = "make go find test touch kill source export set unset cat echo sort diff open patch head tail " +
		"time timeout env which sleep bundle mix snap brew"
	proseWords = "the an is are was were be been it its this that these those to of for with without when because " +
		"instead should must not sure here there first before after and or but if then than you your we our please " +
		"again always never only does doesn't don't can't isn't won't needs requires fails failed works worked has have " +
		"in on from into out by rather"
)

// LooksLikeCommand reports whether text is something to type into a shell
// rather than a sentence, even one that starts with a program's name.
func LooksLikeCommand(text string) bool {
	text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
	commands, ok := parseCommands(text)
	if !ok {
		return false
	}
	found := false
	for _, words := range commands {
		if len(words) == 0 {
			continue
		}
		if readsAsProse(words, text) {
			return false
		}
		found = found || startsCommand(words)
	}
	return found
}

func readsAsProse(words []string, text string) bool {
	for i, word := range words {
		if !isSentenceWord(word) || (i > 0 && strings.HasPrefix(words[i-1], "-")) {
			continue
		}
		if quoted := strings.Contains(text, word+`"`) || strings.Contains(text, word+"'"); !quoted {
			return true
		}
		// One quoted message settles it, and keeps the search above linear.
		break
	}
	return words[0] != "" && unicode.IsUpper(rune(words[0][0])) && !strings.ContainsAny(words[0], `/\.-`)
}

func isSentenceWord(word string) bool {
	if among(word, proseWords) {
		return true
	}
	if strings.ContainsAny(word, " /") {
		return false
	}
	if n := len(word); n > 1 && strings.IndexByte(".,", word[n-1]) >= 0 && unicode.IsLetter(rune(word[n-2])) {
		return true
	}
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func startsCommand(words []string) bool {
	program := ProgramName(words[0])
	args := words[1:]
	hasFlag := false
	hasSyntax := false
	for _, arg := range args {
		hasFlag = hasFlag || (len(arg) > 1 && arg[0] == '-')
		hasSyntax = hasSyntax || strings.ContainsAny(arg, "/.=$*0123456789")
	}
	switch {
	case program == "go":
		return len(args) > 0 && among(args[0], "build test run vet mod get install generate fmt env work tool list clean version")
	case among(program, verbPrograms):
		return hasFlag || hasSyntax || (len(args) <= 1 && program == "make") || (len(args) == 2 && among(program, "brew bundle make")) ||
			(len(args) == 1 && among(program, "bundle mix which unset"))
	case among(program, toolsWithSubcommands), among(program, commonPrograms):
		return true
	case strings.HasPrefix(words[0], "./"), strings.HasPrefix(words[0], "~/"), strings.Contains(words[0], "bin/"),
		strings.HasSuffix(program, ".sh"):
		return true
	}
	// An unknown program counts when a flag follows it or its subcommand.
	return IsPlainWord(program) && hasFlag && !among(program, "use run try add pass drop remove prefer avoid") &&
		(strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[1], "-"))
}
