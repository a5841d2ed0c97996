package lesson

import (
	"regexp"
	"strings"
	"sync"
)

var logShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`^(?i:error|fatal|panic|warning|warn|exception|stderr|err|错误|报错)(?:\[\w+\]| [A-Z]+\d+)?\s*[:：!]`,
		`^(?:npm|pnpm|yarn) (?:ERR!|error|WARN|warn)`,
		`^(?:ERR_\w+|ERROR|FATAL|FAIL|FAILED|WARN|--- FAIL|E {2,}|E:|Traceback \(|Exception in thread|Caused by:|Segmentation fault)(?:\s|\b|$)`,
		`^(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)`,
		`^E[A-Z]{4,}[:,]`,
		`^\[(?i:error|warn|warning|info|debug|fatal)\]`,
		`^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d`,
		`^\S+(?::\d+(?::\d+)?|\(\d+,\d+\)):`,
		`^at \S+ ?\(.*:\d+.*\)$`,
		`^File ".*", line \d+`,
		`^make(?:\[\d+\])?: \*\*\*`,
		`^[a-z./][\w./-]*: (?:\(\d+\)|(?i:error|fatal|cannot|can't|unable to|failed to|invalid|unrecognized) )`,
		`(?:^|: )(?i:command not found|not found|no such file or directory|permission denied|connection refused|operation not permitted)(?:: \S+| \(.*\))?\.?$`,
		`^(?i:(?:command |process )?(?:failed with |exited with )?exit(?:ed with)? (?:code|status):? \d+)\.?$`,
		`^[{\[]\s*["{]`,
	}, "|"))
})

// IsLogLine reports whether a line has the shape of a program's output. A sentence
// that merely quotes an error does not.
func IsLogLine(line string) bool {
	if inner, ok := strings.CutPrefix(line, "`"); ok && strings.Index(inner, "`") == len(inner)-1 {
		line = strings.TrimSuffix(inner, "`")
	}
	return logShape().MatchString(line)
}
