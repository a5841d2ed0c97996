package procedure

import (
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var (
	leadingCD = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^cd ("[^"]*"|'[^']*'|[^\s;&|]+) *&& *`) })
	// Agents cut output to spare their context, which also hides a command's exit status.
	trailingPager = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?: 2>&1)?(?: *\| *(?:head|tail)(?: -n)?(?: -?\d+)?)*$`)
	})
	redirection = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:cat|echo|printf|jq|yq|sed|awk|curl|kubectl|docker)\b[^\n]*?(?: >>?|\| *(?:sudo )?tee(?: -a)?) *([~$\w./"'][^\s;&|<>]*)`)
	})
)

// splitCommand splits a command into the folder that it first changes to, if any, and what it does there.
func splitCommand(command string) (dir, line string) {
	line = strings.TrimSpace(command)
	if found := leadingCD().FindStringSubmatch(line); found != nil {
		dir = found[1]
		line = line[len(found[0]):]
	}
	return dir, line[:trailingPager().FindStringIndex(line)[0]]
}

// writtenFile is the file that a line fills with text of its own, or "".
func writtenFile(line string) string {
	if found := redirection().FindStringSubmatch(line); found != nil && !strings.HasPrefix(found[1], "/dev/") {
		return found[1]
	}
	return ""
}

// span is a stretch of a line, in bytes.
type span struct{ from, to int }

func (s span) of(line string) string { return line[s.from:s.to] }

// words finds the outermost words of a line, as they are written. A line that is not shell has none.
func words(line string) (spans []span) {
	const mostParsed = 32 << 10
	const mostBrackets = 500 // The parser recurses.
	if len(line) > mostParsed || strings.Count(line, "(")+strings.Count(line, "{") > mostBrackets {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			return node.Hdoc == nil
		case *syntax.Word, *syntax.Assign:
			spans = append(spans, span{int(node.Pos().Offset()), min(int(node.End().Offset()), len(line))})
			return false
		}
		return true
	})
	return spans
}

// commitMessage finds the message of a `git commit`, which no later run will share.
func commitMessage(line string) (span, bool) {
	if !strings.Contains(line, "git commit") {
		return span{}, false
	}
	committing := false
	all := words(line)
	for i, word := range all {
		committing = committing || word.of(line) == "commit"
		if committing && i+1 < len(all) && among(word.of(line), "-m -am --message") {
			return all[i+1], true
		}
	}
	return span{}, false
}

func withoutMessage(line string) string {
	if message, found := commitMessage(line); found {
		return line[:message.from] + `"$MESSAGE"` + line[message.to:]
	}
	return line
}

// expansion spells a variable so that it expands, unsplit, after the given start of a line.
func expansion(before, name string) string {
	var quote byte
	for i := 0; i < len(before); i++ {
		switch c := before[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	switch quote {
	case '"':
		return "${" + name + "}"
	case '\'':
		return `'"$` + name + `"'`
	}
	return `"$` + name + `"`
}
