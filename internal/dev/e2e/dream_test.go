package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"hone/internal/model/slot"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type dreamItem struct {
	ID, Text, Action, Status string
	Sources, Replaces        []string
}

type dreamProposal struct {
	ID, Kind, Target, Diff string
	Number                 int
	Evidence, Warnings     []string
	Items                  []dreamItem
}

type dreamResult struct {
	Proposal    *dreamProposal
	State       string
	Preferences []dreamProposal
	Skipped     []struct{ Source, Reason string }
}

func (r dreamResult) texts() (texts []string) {
	if r.Proposal != nil {
		for _, item := range r.Proposal.Items {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func (r dreamResult) reasonFor(source string) string {
	for _, skip := range r.Skipped {
		if skip.Source == source {
			return skip.Reason
		}
	}
	return ""
}

const (
	dreamReview  = "Owner wants migrations reviewed before they run."
	dreamPort    = "The staging database listens on port 5433."
	dreamChinese = "用户不喜欢在晚上十点以后收到通知。"
	dreamMemory  = "# Memory\n\nThe office printer only accepts PDF over IPP.\n"
)

// logDay writes the day's log: a heading, a blank line, a heartbeat on line 3, and then the lines, each marked to be remembered.
func logDay(s *sandbox, lines ...string) string {
	name := "memory/" + s.now.Format(time.DateOnly) + ".md"
	s.write(name, "# Log\n\n- 03:00 check: disk 41%, nothing due\n- Remember: "+strings.Join(lines, "\n- Remember: ")+"\n")
	return name
}

func dreamAndApprove(s *sandbox) dreamResult {
	s.t.Helper()
	result := ask[dreamResult](s, "dream")
	require.NotNil(s.t, result.Proposal, "%+v", result)
	s.hone("approve", result.Proposal.ID)
	return result
}

func TestDreamIsOneProposalThatIsUpdated(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("MEMORY.md", dreamMemory)
	logDay(s, "nothing")
	assert.Nil(t, ask[dreamResult](s, "dream").Proposal)

	log := logDay(s, dreamReview, "The office printer only accepts PDF over IPP", "Always log in with ghp_"+strings.Repeat("aB3x", 9))
	assert.Contains(t, s.hone("dream", "--dry-run"), "+- "+dreamReview)
	assert.Empty(t, ask[[]dreamProposal](s, "proposals"))
	first := ask[dreamResult](s, "dream")
	assert.Equal(t, []string{dreamReview}, first.texts())
	assert.Equal(t, []string{log + ":4"}, first.Proposal.Evidence)
	assert.Contains(t, first.reasonFor(log+":3"), "not marked")
	assert.Equal(t, "MEMORY.md:3 says it already", first.reasonFor(log+":5"))
	assert.Contains(t, first.reasonFor(log+":6"), "secret")

	refs := s.git("for-each-ref")
	for range 10 {
		assert.Equal(t, first.Proposal.ID, ask[dreamResult](s, "dream").Proposal.ID)
	}
	assert.Equal(t, refs, s.git("for-each-ref"))
	assert.Equal(t, dreamMemory, s.read("MEMORY.md"))

	s.passDays(20)
	logDay(s, dreamChinese)
	second := ask[dreamResult](s, "dream")
	assert.Equal(t, "updated", second.State)
	assert.Equal(t, []string{dreamReview, dreamChinese}, second.texts(), "an item outlasts the window while it waits")
	assert.Len(t, ask[[]dreamProposal](s, "proposals"), 1)

	s.hone("approve", second.Proposal.ID)
	assert.Nil(t, ask[dreamResult](s, "dream", "--days", "30").Proposal)
	s.git("revert", "--no-edit", "HEAD")
	assert.NotContains(t, s.read("MEMORY.md"), dreamReview)
	assert.Nil(t, ask[dreamResult](s, "dream", "--days", "30").Proposal)
	changes := ask[[]prefRow](s, "changes")
	require.Len(t, changes, 1)
	assert.Equal(t, "reverted", changes[0].Status)
}

func TestDreamItemsAreDroppedAndRevertedAlone(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	log := logDay(s, dreamReview, dreamPort, dreamChinese)
	s.hone("dream")
	s.fails(2, "approve", "1", "--drop", "4")
	s.fails(3, "approve", "1", "--drop", "1,2,3")
	s.hone("approve", "1", "--drop", "2")
	assert.NotContains(t, s.read("MEMORY.md"), "5433")
	assert.Equal(t, "it was dropped at review", ask[dreamResult](s, "dream").reasonFor(log+":5"))
	assert.Contains(t, s.hone("why", "MEMORY.md:6"), log+":4")

	type past struct {
		ID, Status string
		Items      []dreamItem
		Dropped    []string
	}
	report := ask[[]past](s, "dream", "--report")
	require.Len(t, report, 1)
	assert.Equal(t, []string{dreamPort}, report[0].Dropped)
	s.hone("revert", report[0].Items[0].ID, "--yes")
	assert.NotContains(t, s.read("MEMORY.md"), dreamReview)
	assert.Contains(t, s.read("MEMORY.md"), dreamChinese)
	report = ask[[]past](s, "dream", "--report")
	assert.Equal(t, []string{"active", "reverted", "active"}, []string{report[0].Status, report[0].Items[0].Status, report[0].Items[1].Status})

	s.hone("revert", report[0].ID, "--yes")
	assert.NotContains(t, s.read("MEMORY.md"), dreamChinese)
	s.passDays(1)
	logDay(s, dreamReview, dreamPort, dreamChinese)
	assert.Nil(t, ask[dreamResult](s, "dream").Proposal, "logging a line again does not bring it back")
}

func TestDreamMergesAndSupersedes(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	logDay(s, dreamPort, "Never deploy the billing service on Fridays")
	dreamAndApprove(s)
	s.passDays(1)
	logDay(s, "The staging database now listens on port 6432", "Never deploy the billing service on Fridays, because nobody is on call")
	items := dreamAndApprove(s).Proposal.Items
	require.Len(t, items, 2)
	assert.Equal(t, []string{"supersede", "merge"}, []string{items[0].Action, items[1].Action})
	assert.NotContains(t, s.read("MEMORY.md"), "5433")
	assert.Equal(t, 1, strings.Count(s.read("MEMORY.md"), "billing"))
	assert.Nil(t, ask[dreamResult](s, "dream").Proposal)

	s.hone("revert", items[0].ID, "--yes")
	assert.Contains(t, s.read("MEMORY.md"), "5433")
	assert.Nil(t, ask[dreamResult](s, "dream").Proposal)
}

// blockSize is what hone's block in MEMORY.md takes of its budget.
func blockSize(s *sandbox) int {
	file, err := slot.Parse([]byte(s.read("MEMORY.md")))
	require.NoError(s.t, err)
	return file.BlockSize()
}

func TestDreamStaysWithinItsBudgetForNinetyNights(t *testing.T) {
	t.Parallel()
	const budget, byHand = 1200, "\ufeff# Memory\r\n\r\nWritten by hand, with a stray \xff byte.  \r\n\r\n"
	s := newWorkspace(t)
	s.commit("MEMORY.md", byHand)
	s.hone("config", "set", "budget.block", fmt.Sprint(budget))
	things := strings.Fields("invoice ledger gateway printer tracker mailer importer scheduler renderer crawler")
	faults := []string{
		"rejects uploads over nine megabytes", "silently truncates long titles", "ignores the proxy settings", "only accepts lowercase keys", "breaks without a locale",
		"caches redirects for a day", "strips trailing slashes", "overwrites duplicate rows", "requires a signed manifest",
	}
	swaps := 0
	for night := range 90 {
		logDay(s, "The "+things[night%10]+" "+faults[night/10])
		// Nights pass between reviews. Under -soak each has its dream, which updates the one that is open.
		var result dreamResult
		if *soak || night%6 == 5 {
			result = ask[dreamResult](s, "dream")
		}
		if result.Proposal != nil && night%6 == 5 {
			swaps += strings.Count(fmt.Sprint(result.Proposal.Items), " swap ")
			s.hone("approve", result.Proposal.ID)
			block, intact := strings.CutPrefix(s.read("MEMORY.md"), byHand)
			require.True(t, intact)
			require.LessOrEqual(t, blockSize(s), budget)
			require.True(t, strings.HasSuffix(block, "<!-- hone:end -->\r\n"))
		}
		s.passDays(1)
	}
	assert.Positive(t, swaps)
	assert.NotContains(t, s.read("MEMORY.md"), faults[0], "old lines made way")
	assert.GreaterOrEqual(t, strings.Count(s.read("MEMORY.md"), "\n- "), 6)
	changes := ask[[]prefRow](s, "changes")
	s.hone("revert", changes[len(changes)-1].ID, "--yes")
	assert.LessOrEqual(t, blockSize(s), budget)
}

func TestDreamReadsLogsAsTheyAreSaved(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune("# 日志\r\n\r\n- " + dreamChinese)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	s.write("memory/2026-03-01-0930.md", string(wide))
	s.write("memory/daily/2026-03-02-db.md", "\ufeff10%\r50%\r100%\r\n\r\n* **Fact: "+dreamPort+"**")
	s.write("memory/2026-03-02-bin.md", "\x00\x01\x02\x00\x00\x00\x00\x03\x00")
	s.write("memory/sessions/2026-03-02-001.md", "- "+dreamReview)
	s.write("memory/dreaming/light/2026-03-02.md", "- "+dreamReview)
	result := ask[dreamResult](s, "dream")
	assert.Equal(t, []string{dreamPort, dreamChinese}, result.texts())
	assert.Equal(t, []string{"memory/2026-03-01-0930.md:3", "memory/daily/2026-03-02-db.md:3"}, result.Proposal.Evidence)
	assert.NotEmpty(t, result.reasonFor("memory/2026-03-02-bin.md"))
	s.fails(2, "dream", "--days", "-1")
	s.fails(2, "dream", "--prepare", "--page", "2")
	s.fails(2, "dream", "--report", "--prepare")
}

func TestDreamTakesFactsFromTheLedger(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	id := ask[prefRow](s, "log", "insight", dreamPort).ID
	s.hone("cycle")
	assert.Empty(t, ask[[]dreamProposal](s, "proposals"), "the cycle leaves alone a workspace that keeps no logs")
	assert.Equal(t, []string{id}, ask[dreamResult](s, "dream").Proposal.Evidence)
	s.hone("forget", id, "--purge")
	assert.Empty(t, ask[[]dreamProposal](s, "proposals"))
	assert.NotContains(t, s.git("log", "--all", "-p"), "listens on port")
}

func TestDreamTakesAnAgentsWording(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	log := logDay(s, dreamReview, dreamPort)
	s.hone("dream")
	brief := ask[struct{ Candidates []dreamItem }](s, "dream", "--prepare")
	require.Len(t, brief.Candidates, 2)
	assert.Equal(t, []string{log + ":4"}, brief.Candidates[0].Sources)

	s.write("../bad.json", `[{"text": "Invented.", "sources": ["`+log+`:40"]}, {"text": "Too.", "source": "AGENTS.md:1"}]`)
	assert.Contains(t, s.fails(3, "dream", "--from", "../bad.json"), "no real source")
	s.write("../torn.json", `{"items": [`)
	s.fails(1, "dream", "--from", "../torn.json")
	s.write("../answer.json", "Here you are:\n```json\n"+`{"items": [
		{"text": "Get each migration reviewed first.", "sources": ["`+log+`:4"], "category": "preference"},
		{"text": "Blank.", "sources": ["`+log+`:2"]}, {"text": "Uncited."}]}`+"\n```\n")
	result := ask[dreamResult](s, "dream", "--from", "../answer.json")
	assert.Equal(t, []string{"Get each migration reviewed first."}, result.texts())
	assert.Contains(t, result.reasonFor("item 2"), "no real source")
	assert.Contains(t, result.reasonFor("item 3"), "no source")
	assert.Equal(t, "unchanged", ask[dreamResult](s, "dream").State, "hone's own reading does not undo the agent's")
	s.hone("approve", result.Proposal.ID)
	assert.Nil(t, ask[dreamResult](s, "dream").Proposal)
}

func TestDreamCommandWordsTheCyclesDream(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("HONE_LOCK_TIMEOUT=5s")
	log := logDay(s, dreamReview)
	s.write("../answer.json", `[{"text": "Get each migration reviewed first.", "source": "`+log+`:4"}]`)
	// Logging from inside the command shows that no lock is held.
	s.hone("config", "set", "dream.command", "cat >> ../asked.json; '"+binary+"' log error oops >/dev/null && cat ../answer.json")
	s.hone("cycle")
	s.hone("cycle")
	s.hone("dream")
	assert.Equal(t, 1, strings.Count(s.read("../asked.json"), `"candidates":`), "with nothing new, it is not asked again")
	assert.Contains(t, s.hone("proposals"), "+- Get each migration reviewed first.")

	s.hone("config", "set", "dream.command", "exit 7")
	logDay(s, dreamReview, dreamPort)
	r := s.try("cycle")
	assert.Zero(t, r.code)
	assert.Contains(t, r.stderr, "hone's own wording is used")
	assert.Contains(t, s.hone("proposals"), "+- "+dreamPort)
}

func TestDreamInfersPreferencesAsProposals(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "correction", "From now on, always answer in Chinese.")
	s.hone("cycle")
	open := ask[[]dreamProposal](s, "proposals")
	require.Len(t, open, 1)
	assert.Equal(t, []string{"preference", "USER.md"}, []string{open[0].Kind, open[0].Target})
	assert.Empty(t, prefValues(s, "list"))
	s.hone("approve", open[0].ID)
	assert.Contains(t, s.read("memory/preferences.json"), `"language": "Chinese"`)

	s.passDays(1)
	s.hone("log", "correction", "always reply in French")
	s.hone("reject", ask[dreamResult](s, "dream").Preferences[0].ID)
	logDay(s, dreamPort)
	dreamAndApprove(s)
	for range 4 {
		s.hone("log", "error", "something broke on "+s.now.Weekday().String())
		s.hone("cycle")
		s.passDays(45)
	}
	assert.Empty(t, ask[[]dreamProposal](s, "proposals"), "preferences and dreams never age")
	assert.Equal(t, []string{"language=Chinese"}, prefValues(s, "list"))
	assert.Contains(t, s.read("MEMORY.md"), dreamPort)
}

func TestDreamAppliesByItselfUnderAuto(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "apply", "auto")
	logDay(s, dreamPort)
	for range 3 {
		s.hone("log", "learning", dreamPort, "--session", "one", "--origin", "agent")
	}
	assert.Contains(t, s.hone("cycle"), "only the agent claimed it, in one conversation")
	assert.NoFileExists(t, s.path("MEMORY.md"))
	s.passDays(1)
	logDay(s, dreamPort)
	s.hone("cycle")
	assert.Contains(t, s.read("MEMORY.md"), dreamPort)
	s.passDays(2)
	logDay(s, "The staging database listens on port 6432")
	s.hone("cycle")
	assert.Contains(t, s.read("MEMORY.md"), dreamPort, "a dream that removes a line waits")
	assert.Len(t, ask[[]dreamProposal](s, "proposals"), 1)
}

func TestModelCommandWordsTheCyclesDream(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "apply", "auto")
	s.write("memory/2026-03-01.md", "## Outage\n"+strings.Repeat("- Tried again, and uploads still failed.\n", 30)+"- The proxy drops big uploads.\n")
	assert.Contains(t, s.hone("status"), "due: no model has read 1 section")
	assert.Contains(t, s.hone("context"), "hone dream --prepare")

	s.write("../answer.json", `{"items": [{"text": "The proxy drops big uploads.", "sources": ["memory/2026-03-01.md:32"]}]}`)
	assert.Contains(t, s.try("config", "set", "model.command", "cat >> ../asked; cat ../answer.json").stderr, "daily logs")
	assert.Contains(t, s.hone("cycle"), "a model worded it")
	s.hone("cycle")
	assert.Equal(t, 1, strings.Count(s.read("../asked"), "32| - The proxy"))
	assert.Contains(t, s.hone("proposals"), "+- The proxy drops big uploads.")
	assert.NotContains(t, s.hone("status"), "due:")
}

func TestStatusShowsThatTheModelGaveNoDream(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	logDay(s, dreamPort)
	s.hone("config", "set", "model.command", "echo log in first; exit 1")
	s.hone("cycle")
	assert.Regexp(t, "blocked: .*log in first", s.hone("status"))
	s.hone("config", "set", "model.command", `echo '{"items": []}'`)
	s.hone("dream")
	logDay(s, "The proxy drops big uploads.")
	assert.NotContains(t, s.hone("status"), "blocked")
}

func TestStatusShowsABlockedDream(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit(".gitignore", "MEMORY.md\n")
	s.write("MEMORY.md", dreamMemory)
	logDay(s, dreamPort)
	s.hone("cycle")
	assert.Regexp(t, "blocked: .*ignore", s.hone("status"))
	s.commit(".gitignore", "")
	s.hone("cycle")
	assert.NotContains(t, s.hone("status"), "blocked")
}
