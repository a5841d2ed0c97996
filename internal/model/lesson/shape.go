package lesson

import (
	"slices"
	"strings"

	"hone/internal/text/secret"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// varies stands in a command for the words that belong to one occasion.
const varies = "..."

// lastingWords returns a statement without its ids, private paths, messages and branch names.
func lastingWords(s shell.Statement) (words []string) {
	for i, word := range s {
		if !isOneOff(s, i) {
			words = append(words, word)
		}
	}
	return words
}

func isOneOff(s shell.Statement, i int) bool {
	const longestWord, longestSetting = 60, 4
	word := strings.Trim(s[i], `"'`)
	isSetting := i > 0 && isFlag(s[i-1]) && len(word) <= longestSetting // as in --depth 1
	switch {
	case len(word) > longestWord, strings.ContainsAny(word, "\n`"), strings.Contains(word, secret.MarkerOpen):
		return true
	case strings.Trim(word, "0123456789") == "":
		return !isSetting
	}
	return isPrivatePath(word) || holdsID(word) || isBranchName(s, i)
}

func isPrivatePath(word string) bool {
	folders := []string{"/Users/", "/home/", "/root/", "/tmp/", "/var/folders/", "worktrees/", `\Users\`}
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(word, folder) })
}

// holdsID finds a commit hash, a date, or the number of an issue or a run.
func holdsID(word string) bool {
	const shortestHash, shortestNumber = 7, 3
	isSeparator := func(c rune) bool { return strings.ContainsRune("/-_.:@#=^~", c) }
	return slices.ContainsFunc(strings.FieldsFunc(word, isSeparator), func(part string) bool {
		isNumber := len(part) >= shortestNumber && strings.Trim(part, "0123456789") == "" && !shell.IsAssignment(word)
		isHash := len(part) >= shortestHash && strings.Trim(part, "0123456789abcdef") == "" && strings.ContainsAny(part, "0123456789")
		return isNumber || isHash
	})
}

// isBranchName reports whether a word is given to git as a branch, and is not one that a repository keeps for good.
func isBranchName(s shell.Statement, i int) bool {
	const takeBranches = "push pull fetch checkout switch merge rebase branch"
	sub := slices.IndexFunc(s, func(word string) bool { return strutil.HasWord(takeBranches, word) })
	if !slices.Contains(s, "git") || sub < 0 || i <= sub || isFlag(s[i]) {
		return false
	}
	return !strutil.HasWord("origin upstream HEAD main master develop trunk", strings.TrimPrefix(s[i], "origin/"))
}

// sharedShape writes the lasting words that statements all have, with one mark for each run of other words.
func sharedShape(statements []shell.Statement) string {
	lasting := make([][]string, len(statements))
	for i, s := range statements {
		lasting[i] = lastingWords(s)
	}
	shortest := slices.MinFunc(statements, func(a, b shell.Statement) int { return len(a) - len(b) })
	var shape []string
	for _, word := range shortest {
		lacks := func(words []string) bool { return !slices.Contains(words, word) }
		if !slices.ContainsFunc(lasting, lacks) {
			shape = append(shape, word)
		} else if len(shape) == 0 || shape[len(shape)-1] != varies {
			shape = append(shape, varies)
		}
	}
	return strings.Join(shape, " ")
}

// commandName is the program and subcommands that statements all start with, such as "gh pr diff".
func commandName(statements []shell.Statement) string {
	const mostWords = 3
	var name []string
	for n, s := range statements {
		words := s[max(slices.IndexFunc(s, func(word string) bool { return shell.BaseName(word) == s.Call().Typed }), 0):]
		end := 1
		for end < min(len(words), mostWords) && shell.IsPlainWord(words[end]) && (n == 0 || (end < len(name) && name[end] == words[end])) {
			end++
		}
		name = words[:end]
	}
	return strings.Join(name, " ")
}
