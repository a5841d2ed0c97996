package dream_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/memory/dream"
	"hone/internal/memory/journal"
)

const (
	yesterday = "memory/2026-03-01.md"
	today     = "memory/2026-03-02.md"
	cents     = "Prices are stored in whole cents, because floats lost money on refunds."
	sandbox   = "The payment sandbox rejects cards that expire in the current month."
	firstLog  = "- Heartbeat OK, nothing new.\n- Decision: " + cents + "\n"
)

func run(t *testing.T, e *testreview.Env) dream.Result {
	t.Helper()
	result, err := dream.Run(e.Reopen(), dream.Request{})
	require.NoError(t, err)
	return result
}

func TestThereIsOneOpenDream(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, firstLog)
	first := run(t, e)
	require.Equal(t, dream.Opened, first.State)
	assert.Contains(t, first.Proposal.Diff, cents)
	assert.NotContains(t, first.Proposal.Diff, "Heartbeat")
	assert.Equal(t, dream.Unchanged, run(t, e).State)

	e.Write(today, "- Lesson: "+sandbox+"\n")
	second := run(t, e)
	require.Equal(t, dream.Updated, second.State)
	assert.Contains(t, second.Proposal.Diff, cents)
	assert.Contains(t, second.Proposal.Diff, sandbox)
	assert.Len(t, e.View().Waiting(), 1)
	assert.NoFileExists(t, e.Path("MEMORY.md"))
}

func TestALineIsNotProposedTwice(t *testing.T) {
	for reason, decide := range map[string]func(e *testreview.Env, id string){
		"MEMORY.md has it already":   func(e *testreview.Env, id string) { e.Approve(id) },
		"it was rejected with dream": func(e *testreview.Env, id string) { e.Reject(id) },
		"and reverted":               func(e *testreview.Env, id string) { e.Revert(e.Approve(id)) },
	} {
		t.Run(reason, func(t *testing.T) {
			e := testreview.New(t)
			e.Write(yesterday, firstLog)
			decide(e, run(t, e).Proposal.ID)
			again := run(t, e)
			assert.Nil(t, again.Proposal)
			assert.Contains(t, fmt.Sprint(again.Skipped), reason)
		})
	}
}

func TestANewerFactReplacesAnOlderOne(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, "- Fact: The staging database listens on port 5432.\n")
	e.Approve(run(t, e).Proposal.ID)
	e.Write(today, "- Fact: The staging database listens on port 6432.\n")
	e.Approve(run(t, e).Proposal.ID)
	assert.Contains(t, e.Read("MEMORY.md"), "6432")
	assert.NotContains(t, e.Read("MEMORY.md"), "5432")
}

func TestWhichLogsAreRead(t *testing.T) {
	e := testreview.New(t)
	for name, read := range map[string]int{
		"memory/2026-02-23.md":                 1,
		"memory/2026-02-22.md":                 0,
		"memory/2026-03-03.md":                 1, // Another time zone may be a day ahead.
		"memory/2026-03-04.md":                 0,
		"memory/daily/2026-03-01-a.txt":        1,
		"memory/archive/2026-03/2026-03-01.md": 1,
		"memory/sessions/2026-03-01.md":        0,
		"memory/ideas.md":                      0,
	} {
		e.Write(name, "Heartbeat OK.\n")
		assert.Equal(t, read, run(t, e).Logs, name)
		e.Remove(name)
	}
}

func TestAnAnswersItemsAreChecked(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, firstLog)
	answer := func(item dream.Wording) (dream.Result, error) {
		return dream.Run(e.Reopen(), dream.Request{Answer: &dream.Answer{Items: []dream.Wording{item}}})
	}
	source := []string{yesterday + ":2"}
	for want, item := range map[string]dream.Wording{
		"it cites no source":         {Text: cents},
		"there is no such daily log": {Text: cents, Sources: []string{"AGENTS.md:1"}},
		"nothing of its own on that": {Text: cents, Sources: []string{yesterday + ":9"}},
		"nor the id of an entry":     {Text: cents, Sources: []string{"LRN-1"}},
		"looks like a secret":        {Text: "The password is hunter2x9", Sources: source},
		"over 320 characters":        {Text: strings.Repeat("long ", 70), Sources: source},
		"must be MEMORY.md":          {Text: cents, Sources: source, Target: "SOUL.md"},
		"a dream may replace":        {Text: cents, Sources: source, Replaces: []string{"k3x9f2"}},
	} {
		_, err := answer(item)
		assert.ErrorContains(t, err, want)
	}
	require.Empty(t, e.View().Waiting())

	result, err := answer(dream.Wording{Text: "Store prices in cents.", Sources: source})
	require.NoError(t, err)
	assert.Contains(t, result.Proposal.Diff, "+- Store prices in cents.")
}

func texts(result dream.Result) (all []string) {
	if result.Proposal != nil {
		for _, item := range result.Proposal.Items {
			all = append(all, item.Text)
		}
	}
	return all
}

// facts returns lines that have nothing in common.
func facts(label string) (log string) {
	for _, fact := range []string{
		"invoices are numbered by quarter", "Greta waters the office plants", "backups live on the Synology", "parking costs four euros",
		"our accountant speaks Danish", "deliveries use gate seven", "passports sit in a red folder", "recycling leaves each Thursday",
	} {
		log += "- " + label + ": " + fact + "\n"
	}
	return log
}

func TestFiveItemsANightBestFirst(t *testing.T) {
	e := testreview.New(t)
	e.Write(today, "## Lessons\n- Never deploy billing on Fridays\n## Other\n"+facts("Fact"))
	first := run(t, e)
	assert.Len(t, texts(first), 5)
	assert.NotContains(t, first.Proposal.Diff, "Fridays")
	assert.Equal(t, dream.Unchanged, run(t, e).State)

	e.PassDays(1)
	second := texts(run(t, e))
	require.Len(t, second, 9)
	assert.Equal(t, texts(first), second[:5])
	assert.Contains(t, second[8], "Fridays")
}

func TestAWorseItemDoesNotPushOutOneThatWaits(t *testing.T) {
	e := testreview.New(t)
	e.Write(".hone/config.yaml", e.Read(".hone/config.yaml")+"budget:\n  block: 200\n")
	e.Write(yesterday, firstLog)
	require.Equal(t, []string{cents}, texts(run(t, e)))
	e.PassDays(90)
	e.Write("memory/2026-05-30.md", "## Lessons\n- Never deploy the billing service on Fridays\n")
	assert.Equal(t, []string{cents}, texts(run(t, e)))
	outlook, err := dream.OutlookOf(e.W)
	require.NoError(t, err)
	assert.Contains(t, outlook.Blocked, "MEMORY.md has no room")
}

func TestAWaitingItemGoesWhenItsLineIsStruckOut(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, firstLog)
	run(t, e)
	e.Write(yesterday, "- ~~Decision: "+cents+"~~\n")
	assert.Equal(t, dream.Withdrawn, run(t, e).State)
}

func TestWhatWasSaidOnPurposeIsProposed(t *testing.T) {
	e := testreview.New(t)
	for _, note := range []string{"The lease ends tomorrow", "Checked the mail."} {
		_, err := journal.Note(e.W, e.W.Now, "", note)
		require.NoError(t, err)
	}
	e.Log(capture.Note{Kind: "correction", Origin: "user", Text: "remember this: I am vegetarian"})
	result := run(t, e)
	assert.Equal(t, []string{"The user said: I am vegetarian.", "The lease ends on 2026-03-03."}, texts(result))
	assert.Contains(t, result.Skipped, dream.Skip{Source: today + ":9", Reason: "status or progress", Text: "Checked the mail."})
}

func TestFactsAreNotHeadedAsRulesNorContradictedByCode(t *testing.T) {
	e := testreview.New(t)
	e.Commit("MEMORY.md", "```\nAlways deploy billing on Fridays.\n```\n\n<!-- hone:begin -->\n## Learned rules\n<!-- hone:end -->\n")
	e.Write(today, "- Rule: Never deploy billing on Fridays.\n")
	proposal := run(t, e).Proposal
	assert.Empty(t, proposal.Warnings)
	e.Approve(proposal.ID)
	assert.Contains(t, e.Read("MEMORY.md"), "\n## Learned notes\n")
}
