package lesson

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/entry"
)

func TestObservedFixesKeepOnlyWhatTheyShare(t *testing.T) {
	const noPython = "bash: python: command not found"
	for want, occasions := range map[string][][3]string{
		"When `npm install` fails, use `pnpm add ...`.": {
			{"npm install zod", "npm error code EUNSUPPORTEDPROTOCOL", "pnpm add zod"},
			{"npm install ms ky", "npm error code EUNSUPPORTEDPROTOCOL", "pnpm add ms ky"},
		},
		"When `python` fails (command not found), use `python3 -c ...`.": {
			{`python -c "import os"`, noPython, `python3 -c "import os"`}, {`python -c "import re"`, noPython, `python3 -c "import re"`},
		},
		"When `python job.py` fails (command not found), use `python3 job.py`.": {
			{"python job.py", noPython, "python3 job.py"}, {"python job.py", noPython, "python3 job.py"},
		},
		"When `git push` fails (no upstream), use `git push -u origin ...`.": {
			{"git push", "fatal: The current branch cart has no upstream branch.", "git push -u origin cart"},
			{"git push", "fatal: The current branch login has no upstream branch.", "git push -u origin login"},
		},
		"When `npm run build` fails, use `npm run build -- --target web`.": {{"npm run build", "no target", "npm run build -- --target web"}},
	} {
		var entries []*entry.Entry
		for _, o := range occasions {
			entries = append(entries, &entry.Entry{Kind: entry.Error, Origin: entry.FromTool, Tags: []string{entry.TagRecovered}, Command: o[0], Output: o[1], Fix: o[2]})
		}
		assert.Equal(t, want, Candidates(entries)[0].Text)
		assert.Equal(t, occasions[0][2], entries[0].Fix)
	}
}
