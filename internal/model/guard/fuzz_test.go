package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/guard"
)

// FuzzJudge gives any text as a rule, a pattern and a command, since all three come from outside.
func FuzzJudge(f *testing.F) {
	f.Add("git push {a,b} --force*", "cd a && git -C b push -fu origin +HEAD:a > c")
	f.Add("Never run `A=1 npm i` or `-x`; use `pnpm`.\n```\nls\n", "sudo -u a npx b@1 -- <<EOF\nc\nEOF")
	f.Fuzz(func(t *testing.T, text, line string) {
		list := guard.List{text}
		checks := []guard.Check{{Run: list, Instead: line}, {Run: guard.List{line}, With: list, Except: list}, {Write: list, Commit: list}}
		for _, rule := range guard.Rules(text) {
			if check, certain := guard.Derive(rule); certain {
				assert.NoError(t, check.Validate())
				checks = append(checks, check)
			}
		}
		call := guard.Parse(guard.Call{Command: line, Root: "/p"})
		for _, check := range checks {
			if check.Validate() == nil {
				assert.Equal(t, check.Stops(call), check.Judge(call).Broken)
			}
		}
	})
}
