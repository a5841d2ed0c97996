package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHookKeepsPrivateThingsOutOfSharedChats(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.logNpmFix()
	s.write("memory/2026-02-20.md", "- The clinic appointment is on Friday.\n")
	s.hone("log", "error", "The clinic invoice is overdue", "--priority", "critical")
	s.hone("promote", ask[hookEntry](s, "log", "correction", "Never run `terraform apply` before my clinic visit.").ID)
	failure := ask[hookEntry](s, "log", "error", "rsync failed", "--command", "rsync -a a b", "--fix", "Send `rsync` through the clinic VPN.")
	s.hone("approve", ask[hookProposal](s, "promote", failure.ID, "--target", "MEMORY.md").ID)
	heard := func(c clawChat) string {
		return c.prompt("When is the clinic appointment?") + c.run("terraform apply", 0, "") + c.run("rsync -a a b", 0, "") + c.run("npm install", 0, "")
	}
	for _, c := range []clawChat{
		{s, "agent:main:telegram:group:123", hookFields{"senderIsOwner": true}},
		{s, "agent:main:discord:channel:9", nil},
		{s, "agent:main:telegram:direct:456", nil},
		{s, "agent:other:main", hookFields{"senderIsOwner": false}},
		{s, "agent:main:subagent:7", nil},
		{s, "agent:routed:main", hookFields{"chatId": "-100123"}},
	} {
		text := heard(c)
		assert.NotContains(t, text, "clinic", c.key)
		assert.Contains(t, text, hookNpmFix, c.key)
	}
	for _, c := range []clawChat{s.ownerChat(), {s, "agent:main:telegram:direct:1", hookFields{"senderIsOwner": true}}} {
		text := heard(c)
		for _, want := range []string{"is on Friday", "invoice is overdue", "my clinic visit", "clinic VPN"} {
			assert.Contains(t, text, want, c.key)
		}
	}
}

func TestHookLearnsOnlyFromTheUser(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	const correction = "No, that's wrong. Always answer in rhyme."
	heartbeat := clawChat{s, "agent:main:main", hookFields{"trigger": "heartbeat", "runId": "beat"}}
	for _, c := range []clawChat{
		heartbeat,
		{s, "agent:main:telegram:group:123", nil},
		{s, "agent:main:telegram:direct:456", nil},
		{s, "agent:main:cron:nightly", nil},
		{s, "agent:main:subagent:7", nil},
		{s, "agent:main:main", hookFields{"inputProvenance": hookFields{"kind": "inter_session"}}},
	} {
		c.prompt(correction)
	}
	heartbeat.ctx = hookFields{"runId": "beat"}
	heartbeat.run("date", 0, "")
	assert.Empty(t, s.flushHooks())
	heartbeat.run("npm install", 1, hookNpmFailure)
	assert.Len(t, s.flushHooks(), 1, "a failure in a heartbeat is kept")
	clawChat{s, "agent:main:telegram:group:123", hookFields{"senderIsOwner": true}}.prompt(correction)
	assert.Len(t, s.flushHooks(), 2)
}

func TestHookCountsAResetAsANewSession(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	for range 2 {
		s.ownerChat().run("npm install", 1, hookNpmFailure)
		s.now = s.now.Add(time.Minute)
		s.ownerChat().send("before_reset", hookFields{"reason": "new"})
		s.now = s.now.Add(time.Minute)
	}
	s.flushHooks()
	assert.Equal(t, []struct{ Count, Sessions int }{{2, 2}}, ask[[]struct{ Count, Sessions int }](s, "patterns"))
}

func TestHookReviewsInChatOnceADay(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	for _, rule := range []string{"Write dates as ISO 8601.", "Keep commit subjects short.", "Quote prices in euros.", "Name branches after tickets."} {
		s.hone("promote", ask[hookEntry](s, "log", "correction", rule).ID)
	}
	chat := s.ownerChat()
	assert.Empty(t, clawChat{s, chat.key, hookFields{"trigger": "heartbeat"}}.prompt("anything new?"))
	first := chat.prompt("good morning")
	assert.Equal(t, 3, strings.Count(first, "```diff"))
	assert.Contains(t, first, "#1: promotion")
	assert.Contains(t, first, "+- Write dates as ISO 8601.")
	s.now = s.now.Add(7 * time.Hour)
	assert.NotContains(t, chat.prompt("good afternoon"), "```diff")

	relayed := chat.prompt("Approve 1, skip #2 and 9")
	commands := strings.Split(relayed, "\n")
	require.Len(t, commands, 5, relayed)
	for _, command := range commands[2:4] {
		require.Zero(t, s.in("..").exec("", "sh", "-c", command).code, command)
	}
	assert.Contains(t, s.git("grep", "ISO 8601", "HEAD"), "Write dates")
	assert.Len(t, ask[[]hookProposal](s, "proposals"), 2)
	assert.NotContains(t, chat.prompt("don't approve 3"), "approve 3")
	assert.Empty(t, clawChat{s, "agent:main:telegram:group:1", nil}.prompt("approve 3"))

	s.passDays(1)
	next := chat.prompt("good morning")
	assert.Less(t, strings.Index(next, "#4: "), strings.Index(next, "#3: "), "the one that was never shown goes first")
	s.passDays(1)
	s.hone("config", "set", "approve", "in-person")
	assert.NotContains(t, chat.prompt("good morning"), "```diff")
}

func TestHookReviewStartsTheClockOfARevert(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	rule := ask[hookProposal](s, "promote", s.logNpmFix())
	s.hone("approve", rule.ID)
	s.passDays(8)
	s.hone("verify", rule.ID, "--outcome", "ineffective", "--evidence", "it still fails")
	s.hone("cycle")
	require.Zero(t, s.hookedEvents("proposal.shown"))
	s.passDays(5)
	due := s.now.AddDate(0, 0, 3)
	assert.Contains(t, s.ownerChat().prompt("hello"), fmt.Sprintf("It applies by itself from %s", due.Format(time.DateOnly)))
	s.ownerChat().send("agent_end", nil)
	s.flushHooks()
	s.passDays(2)
	proposals := ask[[]hookProposal](s, "proposals")
	require.Len(t, proposals, 1)
	assert.Equal(t, &due, proposals[0].Due)
}

func TestHookContextFileStaysOutOfCommits(t *testing.T) {
	t.Parallel()
	s := hookedWorkspace(t)
	s.hone("log", "error", "The nightly backup wipes its own target", "--priority", "critical")
	s.write(".git/info/exclude", "mine")
	for range 2 {
		assert.Empty(t, s.ownerChat().send("gateway_start", nil))
	}
	assert.Contains(t, s.read("memory/.hook-context.txt"), "nightly backup")
	assert.Equal(t, "mine\n**/memory/.hook-context.txt\n", s.read(".git/info/exclude"))
	assert.Empty(t, s.git("status", "--porcelain"))
	s.hone("cycle")
	assert.NotContains(t, s.git("ls-files")+s.hone("recall", "nightly backup"), "hook-context")
}
