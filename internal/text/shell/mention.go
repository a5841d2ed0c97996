package shell

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	// commonSubcommands tells "git push" from "git needs".
	commonSubcommands = "add am apply audit bisect blame branch build check checkout cherry-pick ci clean clippy clone commit compose " +
		"config create delete deploy describe destroy diff exec fetch fmt generate get init inspect install issue lock log login logs " +
		"merge mod plan pr prune ps publish pull push rebase remote remove reset restart restore revert rm rollout run show start " +
		"stash status stop submodule switch sync tag test tidy uninstall update upgrade venv vet worktree"
	rejections = "not never avoid don't dont no instead rather than without stop"
	// leadIns may stand between a rejection and the program, as in "never use npm".
	leadIns = "use using run running call of with ever"
)

// Mention is a command that a text names.
type Mention struct {
	Call
	// Rejected means that the text advises against it, as in "pnpm, not npm".
	Rejected bool
}

// Mentions finds the commands that prose names, in code spans or in plain words. A tool that is named
// alone takes the subcommands that the text speaks of: "install with pnpm" names `pnpm install`.
func Mentions(text string) (mentions []Mention) {
	var before, all []string
	for i, part := range strings.Split(strings.ReplaceAll(text, "```", "`"), "`") {
		words := proseTokens(part)
		all = append(all, words...)
		if i%2 == 0 {
			mentions = append(mentions, inProse(words)...)
			before = words
			continue
		}
		if language, code, fenced := strings.Cut(part, "\n"); fenced && !strings.Contains(language, " ") {
			part = code
		}
		for _, call := range Significant(strings.TrimPrefix(strings.TrimSpace(part), "$ ")) {
			if !strings.HasPrefix(call.Program, "-") {
				mentions = append(mentions, Mention{call, rejectedAfter(before)})
			}
		}
	}
	return narrowed(mentions, all)
}

// inEnglish puts English for the Chinese words that say whether a program is to be used.
var inEnglish = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("’", "'", "不要", " not ", "别用", " not ", "不用", " not ", "不是", " not ", "禁止", " not ",
		"使用", " use ", "用", " use ", "\n", " . ")
})

// proseTokens splits text into words. The end of a clause, and a run of another script, become ".".
func proseTokens(text string) (words []string) {
	var spaced strings.Builder
	for _, r := range inEnglish().Replace(text) {
		if r > unicode.MaxLatin1 || r == ',' || r == ';' || r == '(' || r == ')' {
			spaced.WriteString(" . ")
		} else {
			spaced.WriteRune(r)
		}
	}
	for field := range strings.FieldsSeq(spaced.String()) {
		word := strings.TrimRight(strings.TrimLeft(field, `"'*`), `"'*.:!?`)
		if word != "" {
			words = append(words, word)
		}
		if strings.ContainsAny(field[len(field)-1:], ".:!?") {
			words = append(words, ".")
		}
	}
	return words
}

func inProse(words []string) (mentions []Mention) {
	for i := 0; i < len(words); i++ {
		if !namesProgram(words, i) {
			continue
		}
		program := ProgramName(words[i])
		end := i + 1
		if end < len(words) && takesWord(program, words[end]) {
			end++
			if end < len(words) && words[end-1] == "run" && IsPlainWord(words[end]) && !among(words[end], proseWords) {
				end++
			}
		}
		for end < len(words) && isArgument(words[end]) {
			end++
		}
		mentions = append(mentions, Mention{newCall(words[i:end]), rejectedAfter(words[:i])})
		i = end - 1
	}
	return mentions
}

func namesProgram(words []string, i int) bool {
	program := ProgramName(words[i])
	previous := ""
	next := ""
	if i > 0 {
		previous = strings.ToLower(words[i-1])
	}
	if i+1 < len(words) {
		next = words[i+1]
	}
	flagged := len(next) > 1 && next[0] == '-'
	switch {
	case among(program, verbPrograms):
		return flagged || (among(program, "go make brew bundle") && takesWord(program, next)) || among(previous, "use using")
	case among(program, toolsWithSubcommands), among(program, commonPrograms), strings.HasSuffix(program, ".sh"):
		return true
	}
	// Any other word may be a program. It costs nothing if it is not, since nobody will run it.
	return IsPlainWord(program) && !among(program, proseWords+" a "+leadIns+" "+rejections) && (flagged || among(previous, "use using run running"))
}

func takesWord(program, word string) bool {
	if program == "make" {
		return among(word, "all build check clean deploy install lint release test")
	}
	return among(program, toolsWithSubcommands) && among(canonicalSub(program, word), commonSubcommands)
}

func isArgument(word string) bool {
	return len(word) > 1 && (word[0] == '-' || strings.ContainsAny(word, "/.="))
}

// AdvisesAgainst reports whether prose ends in words that reject the command after it, such as "never run".
func AdvisesAgainst(prose string) bool { return rejectedAfter(proseTokens(prose)) }

func rejectedAfter(words []string) bool {
	const reach = 3
	for _, word := range slices.Backward(words[max(len(words)-reach, 0):]) {
		if word = strings.ToLower(word); !among(word, leadIns) {
			return among(word, rejections)
		}
	}
	return false
}

// narrowed gives each tool that is named alone the subcommands that the words speak of.
func narrowed(mentions []Mention, words []string) (all []Mention) {
	alone := func(m Mention) bool { return m.Sub == "" && !m.Rejected && among(m.Program, toolsWithSubcommands) }
	if !slices.ContainsFunc(mentions, alone) {
		return mentions
	}
	subs := subcommandsIn(words)
	for _, m := range mentions {
		if !alone(m) || len(subs) == 0 {
			all = append(all, m)
			continue
		}
		for _, sub := range subs {
			m.Sub = canonicalSub(m.Program, sub)
			if !m.Routine() {
				all = append(all, m)
			}
		}
	}
	return all
}

// subcommandsIn finds subcommands in any form of the verb: "pushes", "force-pushed", "rebasing".
func subcommandsIn(words []string) (subs []string) {
	for _, word := range words {
		word = strings.TrimPrefix(strings.ToLower(word), "force-")
		for _, ending := range []string{"", "s", "es", "ing", "ting", "ed"} {
			stem := strings.TrimSuffix(word, ending)
			if ending == "ing" && !among(stem, commonSubcommands) {
				stem += "e"
			}
			if stem != "run" && among(stem, commonSubcommands) && !slices.Contains(subs, stem) {
				subs = append(subs, stem)
			}
		}
	}
	return subs
}
