package step

import (
	"regexp"
	"strings"
	"sync"

	"hone/internal/text/ansi"
)

// PasteMark stands in a turn for output that the person pasted.
const PasteMark = "[pasted output]"

// outputLine matches a line by a layout that programs print and people do not type. It goes by no language's wording.
var outputLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:` + strings.Join([]string{
		// Compilers and linters
		`\d+:\d+\s+(?:error|warning|warn|info)\s`,
		`\S+\.\w+(?::\d+:\d+[: ]|\(\d+,\d+\):|:\d+: (?:error|warning|note|\[?[A-Z]+\d+))`,
		`(?:error|warning|fatal|hint|panic|remote)(?:\[[\w-]+\]| [A-Z]+\d+)?: `,
		`[\w.]*[a-z](?:Error|Exception|Warning): |Error: |(?:ERROR|FATAL|WARN)\b[: ] `,
		`[A-Z]{1,4}\d{3,4}(?: \[\*\])? [A-Z]|\^[-^~]+ |--> \S+:\d|\d+ +[|│] |= (?:note|help): |In \S+ line \d+:$`,
		`(?:npm|pnpm|yarn) (?:ERR!|WARN|warn|error|notice) |\(node:\d+\) `,
		// Tests and stack traces
		`--- (?:FAIL|PASS): |(?:FAIL|FAILED|PASS)\s+\S+[/.]|E {3}|[✖✗✘✕×✓✔●⎿⏺] `,
		`at .*\.\w+:\d+(?::\d+)?\)?$|File ".+", line \d+|Traceback \(most recent call last\)`,
		// Logs and shells
		`\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\[?\d\d:\d\d:\d\d|\[(?i:error|warn|warning|info|debug|fatal)\]|\{"\w+":.+\}$|\{"(?:time|ts|timestamp|level)":`,
		`(?:ba|z)?sh(?::\d+)?: |\S+@\S+[: ]\S+ ?[$%] `,
		// hone: recall, list and patterns, check, and a proposal
		`\S+ (?:rule|memory|skill|preference|dream|error|correction|learning|insight|knowledge_gap|best_practice|recovery|feature) \d{4}-\d\d-\d\d(?: |$)`,
		`ID {2,}[A-Z]+ {2}|(?:(?:ERR|LRN|FEAT)-\d{8}|PAT)-[0-9A-Z]+ {2}|- .* \[(?:[a-z0-9]{6}|(?:ERR|LRN|FEAT)-\d{8}-.+)\]$|#\d+ [a-z0-9]{6} {2}|hone: `,
		// Diffs
		`diff --git |@@ -\d`,
	}, "|") + `)`)
})

// WithoutPastes replaces each stretch of a program's output in a turn with PasteMark.
// It returns "" if the turn holds nothing else.
func WithoutPastes(turn string) string {
	var kept []string
	var inOutput, inDiff, hasWords bool
	for line := range strings.SplitSeq(ansi.Strip(turn), "\n") {
		line = strings.TrimSuffix(line, "\r")
		isBlank := strings.TrimSpace(line) == ""
		isIndented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		isChange := strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") || strings.HasPrefix(line, "index ")
		switch {
		case inOutput && (isBlank || isIndented || (inDiff && isChange)):
		case outputLine().MatchString(line):
			if !inOutput {
				kept = append(kept, PasteMark)
			}
			inOutput = true
			inDiff = strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "@@ ")
		default:
			kept = append(kept, line)
			inOutput = false
			hasWords = hasWords || strings.Trim(line, "` \t") != ""
		}
	}
	if !hasWords {
		return ""
	}
	return strings.Join(kept, "\n")
}
