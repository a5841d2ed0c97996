// Package shell finds the programs that a command line runs.
package shell

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/text/strutil"
)

// Call is one program run by a command line.
type Call struct {
	// Program is the base name, without a version or a Windows extension.
	Program string
	// Sub is the subcommand, with aliases resolved, for tools that have them.
	Sub string
	// Args are the unquoted words after the program, less the subcommand.
	Args []string
	// Typed is the program's base name as it was written, such as "python3".
	Typed string
}

// Name returns the program and its subcommand, such as "git push" or "cat".
func (c Call) Name() string {
	if c.Sub == "" {
		return c.Program
	}
	return c.Program + " " + c.Sub
}

// Significant returns the calls that do the line's work, without scaffolding
// such as cd, echo or a trailing head. If there is nothing else, it returns the
// scaffolding.
func Significant(line string) []Call {
	calls := Calls(line)
	if len(calls) > 1 && slices.ContainsFunc(calls, func(c Call) bool { return !isScaffolding(c) }) {
		return slices.DeleteFunc(calls, isScaffolding)
	}
	return calls
}

func isScaffolding(c Call) bool {
	return among(c.Program, "cd pushd popd echo printf pwd date ls set unset export local declare readonly shopt "+
		"trap umask true false : exit return sleep wait clear whoami source . head tail tee less more wc sort uniq "+
		"cut tr column nl") || (c.Program == "cat" && len(c.Args) == 0)
}

// newCall builds a call from a program's words, of which there is at least one.
func newCall(words []string) Call {
	c := Call{Program: ProgramName(words[0]), Typed: BaseName(words[0])}
	args := words[1:]
	if i := subcommandIndex(c.Program, args); i >= 0 {
		c.Sub = canonicalSub(c.Program, args[i])
		args = slices.Concat(args[:i], args[i+1:])
	}
	if len(args) > 0 {
		c.Args = args
	}
	return c
}

// BaseName is the last part of a Unix or Windows path, or all of one that ends in a separator.
func BaseName(word string) string {
	return cmp.Or(word[strings.LastIndexAny(word, `/\`)+1:], word)
}

// ProgramName reduces the word that starts a command to the form of Call.Program.
func ProgramName(word string) string {
	name := BaseName(word)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && among(strings.ToLower(name[dot:]), ".exe .cmd .bat") {
		name = strings.ToLower(name[:dot])
	}
	if name == "nodejs" {
		return "node"
	}
	// Only known stems lose their digits: base64 and bzip2 are whole names.
	if stem := strings.TrimRight(name, "0123456789.-"); among(stem, "python pypy pip ruby perl php lua node gcc g++ clang clang++") {
		return stem
	}
	return name
}

func among(word, list string) bool { return strutil.HasWord(list, word) }
