package shell

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// The parser recurses, so very long or bracket-heavy lines are only split.
	maxParsedBytes    = 64 << 10
	maxParsedBrackets = 2000
	// maxNesting bounds both `bash -c` inside `bash -c` and chains of wrappers.
	maxNesting = 8
)

// Calls returns the programs that line runs, in the order they start. It looks
// through pipes, lists, subshells, substitutions, `bash -c` and wrappers such as
// sudo, env and timeout. A line that is not valid shell is split into words.
func Calls(line string) []Call {
	return callsAt(line, 0)
}

// Quote makes any text one word for a POSIX shell.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Path makes a path one word for this system's shell, and leaves a plain one bare.
func Path(path string) string { return PathOn(runtime.GOOS, filepath.ToSlash(path)) }

// PathOn is Path for a named system, given a path with forward slashes.
func PathOn(system, path string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
	}
	switch {
	case !strings.ContainsFunc(path, special):
		return path
	case system == "windows":
		return quoteForWindows(path)
	}
	return Quote(path)
}

// quoteForWindows suits both PowerShell and Git Bash, since a host may use either. PowerShell does not run a
// line that starts with a quote, so the drive stays outside: C:"/Users/Ann Lee/hone.exe".
func quoteForWindows(path string) string {
	start := regexp.MustCompile(`^(?:[A-Za-z]:|/)?`).FindString(path)
	// Both shells give these two signs a meaning between double quotes.
	rest := regexp.MustCompile("[$`]+").ReplaceAllString(path[len(start):], `"'$0'"`)
	return start + `"` + rest + `"`
}

// Join makes a line of words that a shell has split already. A single word is taken to be a whole line.
func Join(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if len(words) > 1 && needsQuotes(word) {
			quoted[i] = Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// needsQuotes spares the likes of "&&", "2>&1" and "app;", which are a line's own syntax that an unquoted variable split.
func needsQuotes(word string) bool {
	return word == "" || strings.ContainsAny(word, " \t\n'\"") ||
		(strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsAny(strings.Trim(word, "|&;"), "|&;()$`"))
}

func callsAt(line string, depth int) []Call {
	commands, ok := plainCommands(line)
	if !ok {
		commands, ok = parseCommands(line)
	}
	if !ok {
		commands = splitCommands(line)
	}
	var calls []Call
	for _, words := range commands {
		words = unwrap(words)
		if len(words) == 0 || words[0] == "" {
			continue
		}
		if script, ok := inlineScript(words); ok && depth < maxNesting {
			calls = append(calls, callsAt(script, depth+1)...)
			continue
		}
		calls = append(calls, newCall(words))
	}
	return calls
}

// plainCommands does the work of parseCommands, at a fraction of its cost, for a line of bare words and "&&". Most lines are that.
func plainCommands(line string) (commands [][]string, ok bool) {
	// These start a clause that has a syntax of its own.
	const reserved = "if then elif else fi while until do done for in case esac select function time coproc let " +
		"declare local export readonly typeset nameref"
	for command := range strings.SplitSeq(line, " && ") {
		if strings.ContainsFunc(command, mayBeSyntax) {
			return nil, false
		}
		words := strings.Fields(command)
		if len(words) == 0 || strings.Contains(words[0], "=") || among(words[0], reserved) {
			return nil, false
		}
		commands = append(commands, words)
	}
	return commands, true
}

func mayBeSyntax(r rune) bool {
	alphanumeric := ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
	return !alphanumeric && !strings.ContainsRune(" -./_=:@,+", r)
}

// A parser is costly to make, and an index is built from a few hundred thousand lines.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parse returns nil for a line that is too large or is not valid shell.
func parse(line string) *syntax.File {
	if len(line) > maxParsedBytes || strings.Count(line, "(")+strings.Count(line, "{") > maxParsedBrackets {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

// parseCommands returns the words of each simple command in line.
func parseCommands(line string) (commands [][]string, ok bool) {
	file := parse(line)
	if file == nil {
		return nil, false
	}
	// A node is taken on the way out, so a substitution precedes the command that uses it.
	var open []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node != nil {
			open = append(open, node)
			return true
		}
		switch done := open[len(open)-1].(type) {
		case *syntax.CallExpr:
			words := make([]string, len(done.Args))
			for i, arg := range done.Args {
				words[i] = unquote(line, arg.Parts, false)
			}
			commands = append(commands, words)
		case *syntax.DeclClause:
			commands = append(commands, []string{done.Variant.Value})
		case *syntax.TestClause:
			commands = append(commands, []string{"[["})
		}
		open = open[:len(open)-1]
		return true
	})
	return commands, true
}

// unquote joins the parts of a word. Expansions stay as they were written.
func unquote(line string, parts []syntax.WordPart, quoted bool) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unquote(line, part.Parts, true))
		default:
			word.WriteString(source(line, part))
		}
	}
	return word.String()
}

// unescape drops the backslash before a special character. It keeps the others,
// which in practice separate the parts of a Windows path.
func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	special := "\"\\$`"
	if !quoted {
		special += " '&;|<>()*?[]{}#!"
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(special, s[i+1]) >= 0 {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// splitCommands approximates parseCommands for truncated lines and other shells.
func splitCommands(line string) [][]string {
	var (
		commands [][]string
		words    []string
		word     []byte
		quote    byte
	)
	endWord := func() {
		isKeyword := len(words) == 0 && among(string(word), "if then elif else fi while until do done ! { }")
		if len(word) > 0 && !isKeyword {
			words = append(words, string(word))
		}
		word = word[:0]
	}
	endCommand := func() {
		endWord()
		if len(words) > 0 && words[0] != "for" && words[0][0] != '#' {
			commands = append(commands, words)
		}
		words = nil
	}
	for i := range len(line) {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0, c == '&' && i > 0 && line[i-1] == '>':
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c == ' ' || c == '\t' || c == '\r':
			endWord()
		case c == '\n' && len(words) > 1 && strings.Contains(words[len(words)-1]+string(word), "<<"):
			endCommand()
			return commands // what follows is a here-document
		case strings.IndexByte(";|&()\n", c) >= 0:
			endCommand()
		default:
			word = append(word, c)
		}
	}
	endCommand()
	return commands
}
