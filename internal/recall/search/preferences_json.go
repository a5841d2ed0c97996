package search

import (
	"bytes"
	"encoding/json"
	"slices"

	"hone/internal/loop/review"
	"hone/internal/store/history"
)

// withoutMirrored empties the lines of the preferences' mirror that repeat USER.md, so that a preference is found once.
func withoutMirrored(content []byte, settings []history.ChangeState) []byte {
	lines := bytes.Split(content, []byte("\n"))
	for i, line := range lines {
		var member map[string]string
		if json.Unmarshal([]byte("{"+string(bytes.Trim(line, " \t\r,"))+"}"), &member) != nil || len(member) != 1 {
			continue
		}
		if slices.ContainsFunc(settings, func(s history.ChangeState) bool {
			value, found := member[s.Setting.Key]
			return found && s.Status == history.Active && value == review.ValueOf(s)
		}) {
			lines[i] = nil
		}
	}
	return bytes.Join(lines, []byte("\n"))
}
