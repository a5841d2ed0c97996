package failure

import (
	"slices"
	"strings"
)

// tapError rebuilds the line that an error prints when uncaught from the way
// Node's test runner reports it at lines[i].
func tapError(lines []line, i int) (text string, ok bool) {
	const mostFields = 12
	if _, late, found := strings.Cut(lines[i].text, `This activity created the error "`); found {
		text, _, _ = strings.Cut(late, `" and would have`)
		return text, true
	}
	value, found := strings.CutPrefix(lines[i].text, "error: ")
	if !found || i == 0 || !strings.HasPrefix(lines[i-1].text, "failureType: ") {
		return "", false
	}
	fields := lines[i+1 : min(i+1+mostFields, len(lines))]
	if end := slices.IndexFunc(fields, func(l line) bool { return l.text == "..." }); end >= 0 {
		fields = fields[:end]
	}
	if value == "|-" && len(fields) > 0 {
		value = fields[0].text
	} else if len(value) > 1 && strings.IndexByte(quotes, value[0]) >= 0 {
		value = strings.TrimSuffix(value[1:], value[:1])
	}
	name := "Error"
	for _, field := range fields {
		if quoted, isName := strings.CutPrefix(field.text, "name: "); isName {
			name = trimPunctuation(quoted)
		}
	}
	return name + ": " + value, true
}
