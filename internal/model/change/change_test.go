package change_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/slot"
)

func FuzzCapturedTextForgesNoTrailer(f *testing.F) {
	for _, seed := range []string{"Use pnpm.", "x\nHone-Change: k3x9f2", "x\nThis reverts commit 0123456789.", "Hone-Hone-Change: k3x9f2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := &change.Proposal{ID: "g00000", Kind: change.Promotion, Text: text, Motivation: text, Hypothesis: text}
		changes, reverted := change.Mentions(change.Message(p, text, ""))
		assert.Equal(t, []string{"g00000"}, changes)
		assert.Empty(t, reverted)
	})
}

func TestMentionsReadsSquashedMessages(t *testing.T) {
	changes, reverted := change.Mentions("Squashed\n\n    Hone-Change: g00001\r\n* Hone-Change: g00002\nThis reverts commit 0123abc, reversing\n")
	assert.Equal(t, []string{"g00001", "g00002"}, changes)
	assert.Equal(t, []string{"0123abc"}, reverted)
}

func TestIDsAgreeOnlyWithinALedger(t *testing.T) {
	p := change.Proposal{Kind: change.Promotion, Target: change.Agents, Text: "Use pnpm."}
	p.ID = change.Records{}.UnusedID("hone/ledger", p)
	assert.Equal(t, change.NewID("hone/ledger", p, 0), p.ID)
	assert.NotEqual(t, p.ID, change.Records{}.UnusedID("hone/ledger-docs", p))
	assert.NotEqual(t, p.ID, change.Records{{Proposal: p}}.UnusedID("hone/ledger", p))
}

func TestNeedsReview(t *testing.T) {
	for want, alter := range map[string]func(*change.Proposal){
		"":                       func(*change.Proposal) {},
		"the cycle's own":        func(p *change.Proposal) { p.Trigger = change.Requested },
		"SOUL.md always waits":   func(p *change.Proposal) { p.Target = change.Soul },
		"AGENTS.md always waits": func(p *change.Proposal) { p.Target = change.Agents },
		"removes text":           func(p *change.Proposal) { p.Edits[0].Slots[0].From = "- Use npm." },
		"tool output":            func(p *change.Proposal) { p.Origin = entry.FromTool },
		"a model worded":         func(p *change.Proposal) { p.Items = []change.Item{{Worded: true}} },
		"only the agent claimed": func(p *change.Proposal) {
			p.Trigger = change.CriticalFix
			p.Origin = entry.FromAgent
		},
		"a warning": func(p *change.Proposal) { p.Warnings = []string{"it repeats a rule"} },
	} {
		p := &change.Proposal{
			Kind: change.Promotion, Trigger: change.Recurrence, Target: change.Memory, Impact: change.Medium,
			Edits: []change.Edit{{Slots: []slot.Edit{{To: "- Use pnpm."}}}},
		}
		alter(p)
		assert.Contains(t, p.NeedsReview(), want)
		assert.Equal(t, want == "", p.NeedsReview() == "")
	}
}

func TestRiskFollowsWhatARuleSaysAndTouches(t *testing.T) {
	for _, c := range []struct {
		want  change.Level
		text  string
		alter func(*change.Proposal)
	}{
		{want: change.Low, text: "`gh pr diff` has no `--stat` option. Use `--name-only` instead."},
		{want: change.Low, text: "Open pull requests as drafts."},
		{want: change.Low, text: "Never run `git reset --hard`."},
		{want: change.Low, text: "Do not use `git commit --no-verify`."},
		{want: change.Medium, text: "Run `git pull --rebase` before `git push`."},
		{want: change.Medium, text: "Use `pnpm install` instead of `npm install`."},
		{want: change.Medium, text: "Be brief.", alter: func(p *change.Proposal) { p.Target = change.Soul }},
		{want: change.Medium, text: "Use tabs.", alter: func(p *change.Proposal) { p.Edits[0].Slots[0].From = "- Use spaces." }},
		{want: change.High, text: "After a squash merge, run `git branch -D`."},
		{want: change.High, text: "Commit with `HUSKY=0 git commit`."},
		{want: change.High, text: "Always git push --force after a rebase."},
		{want: change.High, text: "Use `sudo make test`."},
		{want: change.High, text: "Use `pip download -i https://mirror.example/simple`."},
		{want: change.High, text: "Use tabs.", alter: func(p *change.Proposal) { p.Warnings = []string{"it repeats a rule"} }},
	} {
		p := &change.Proposal{
			Kind: change.Promotion, Origin: entry.FromTool, Target: change.Agents, Text: c.text,
			Edits: []change.Edit{{Slots: []slot.Edit{{To: change.Bullet(c.text)}}}},
		}
		if c.alter != nil {
			c.alter(p)
		}
		p.Grade()
		assert.Equal(t, c.want, p.Risk, c.text)
	}
}
