package dream_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testreview"
	"hone/internal/memory/dream"
	"hone/internal/model/brief"
	"hone/internal/model/change"
)

type page struct {
	Pages      int
	Candidates []dream.Offer
	Waiting    []dream.Offer
	Memory     []dream.MemoryLine
	Sections   []dream.LogSection
}

func prepare(t *testing.T, e *testreview.Env, number int) (read page) {
	t.Helper()
	e.Reopen()
	printed, err := dream.Prepare(e.View(), dream.Request{}, number)
	require.NoError(t, err)
	require.LessOrEqual(t, len(printed.JSON()), brief.PageBytes)
	require.NoError(t, json.Unmarshal(printed.JSON(), &read))
	return read
}

func answer(t *testing.T, e *testreview.Env, items ...dream.Wording) dream.Result {
	t.Helper()
	result, err := dream.Run(e.Reopen(), dream.Request{Answer: &dream.Answer{Items: items}})
	require.NoError(t, err)
	return result
}

func TestOnlyThePagesThatWerePrintedCountAsRead(t *testing.T) {
	e := testreview.New(t)
	var log strings.Builder
	for i := range 12 {
		fmt.Fprintf(&log, "## Job %d\n%s\n", i, strings.Repeat("- The importer ran and nothing came of it.\n", 60))
	}
	e.Write(yesterday, log.String())
	first := prepare(t, e, 1)
	require.Equal(t, 2, first.Pages)
	assert.Equal(t, 12-len(first.Sections), answer(t, e).Unread)
	assert.Len(t, prepare(t, e, 1).Sections, 12-len(first.Sections))
	assert.Zero(t, answer(t, e).Unread)

	e.Remove(yesterday)
	e.Write("memory/archive/2026-03-01.md", log.String()+"- One more line.\n")
	assert.Len(t, prepare(t, e, 1).Sections, 1, "only the section that grew is new")
}

func TestABriefHoldsNoSecretAndKeepsItsLineNumbers(t *testing.T) {
	e := testreview.New(t)
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2) + "\n"
	e.Write(yesterday, "## Keys\n-----BEGIN PRIVATE"+" KEY-----\n"+body+body+"-----END PRIVATE KEY-----\n- The proxy drops uploads\n")
	text := prepare(t, e, 1).Sections[0].Text
	assert.NotContains(t, text, "MIIE")
	assert.Contains(t, text, "6| - The proxy drops uploads")
}

func TestAModelSendsItemsToTheirFilesAndMergesThem(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, "Ana likes short replies.\nAsk before any purchase.\nThe proxy drops uploads.\nThe VPN carries big files.\n")
	from := func(line string) []string { return []string{yesterday + ":" + line} }
	first := answer(t, e,
		dream.Wording{Text: "Ana likes short replies.", Sources: from("1"), Target: "USER.md"},
		dream.Wording{Text: "Ask before any purchase.", Sources: from("2"), Target: "AGENTS.md"},
		dream.Wording{Text: "The proxy drops uploads.", Sources: from("3-4")},
		dream.Wording{Text: "The VPN carries big files.", Sources: from("3-4")},
	).Proposal
	assert.Empty(t, first.Warnings)
	e.Approve(first.ID)
	assert.Contains(t, e.Read("USER.md"), "- Ana likes short replies.")
	assert.Contains(t, e.Read("AGENTS.md"), "- Ask before any purchase.")
	require.Len(t, prepare(t, e, 1).Memory, 4)

	merged := answer(t, e, dream.Wording{Text: "Upload by VPN, not proxy.", Replaces: []string{first.Items[2].ID, first.Items[3].ID}}).Proposal
	assert.Equal(t, change.Merge, merged.Items[0].Action)
	assert.Equal(t, dream.Unchanged, run(t, e).State)
	e.Approve(merged.ID)
	assert.Equal(t, 1, strings.Count(e.Read("MEMORY.md"), "\n- "))

	e.Revert(first.Items[0].ID)
	assert.NotContains(t, e.Read("USER.md"), "Ana")
	e.Revert(first.ID)
	assert.NotContains(t, e.Read("AGENTS.md"), "purchase")
	assert.Contains(t, e.Read("MEMORY.md"), "Upload by VPN")
}

func TestItemsPastTheLimitAreShownAgain(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, facts("Seen"))
	prepare(t, e, 1)
	var items []dream.Wording
	for line := range strings.Lines(facts("Seen")) {
		items = append(items, dream.Wording{Text: strings.TrimPrefix(line, "- Seen: "), Sources: []string{yesterday + ":1-8"}})
	}
	result := answer(t, e, items...)
	assert.Len(t, texts(result), 7)
	assert.Zero(t, result.Unread, "it makes no dream due")
	again := prepare(t, e, 1)
	assert.Len(t, again.Sections, 1)
	assert.Len(t, again.Waiting, 7)
}

func TestAModelsItemCarriesWarnings(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, "- The commit hook is slow.\n- ~~Deploy on Fridays~~\n")
	warnings := answer(t, e,
		dream.Wording{Text: "Commit with `git commit --no-verify`.", Sources: []string{yesterday + ":1"}},
		dream.Wording{Text: "Deploy on Fridays.", Sources: []string{yesterday + ":2"}},
	).Proposal.Warnings
	require.Len(t, warnings, 2)
	assert.Regexp(t, "safeguard.*its source does not have", warnings[0])
	assert.Contains(t, warnings[1], "struck out")
}

func TestTheFormsOfAnAnswer(t *testing.T) {
	const item = `{"text": "A.", "sources": ["memory/a b.md:1"]}`
	for _, text := range []string{
		`{"items": [` + item + `]}`,
		"Here:\n```json\n[{\"text\": \"A.\", \"source\": \"memory/a b.md:1\"}]\n```",
		`{"result": "{\"items\": [{\"text\": \"A.\", \"sources\": \"memory/a b.md:1\"}]}"}`,
		`{"candidates": [` + item + `], "waiting": [{"text": "B.", "sources": []}]}`,
	} {
		parsed, err := dream.ParseAnswer(text)
		require.NoError(t, err, text)
		assert.Equal(t, []dream.Wording{{Text: "A.", Sources: []string{"memory/a b.md:1"}}}, parsed.Items, text)
	}
	_, err := dream.ParseAnswer(`{"items": [` + item + `, {"te`)
	assert.Error(t, err)
}

func TestAMalformedItemCostsNoOther(t *testing.T) {
	e := testreview.New(t)
	e.Write(yesterday, firstLog)
	parsed, err := dream.ParseAnswer(`{"items": [{"text": 5}, {"text": "Store prices in cents.", "sources": ["` + yesterday + `:2"]}]}`)
	require.NoError(t, err)
	result := answer(t, e, parsed.Items...)
	assert.Equal(t, []string{"Store prices in cents."}, texts(result))
	assert.Contains(t, result.Skipped, dream.Skip{Source: "item 1", Reason: "refused: it is not of the form " + dream.ItemForm})
}
