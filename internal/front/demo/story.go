package demo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hone/internal/problem"
)

const (
	lastDay = 25

	instructions = "# Agent instructions\n\nYou work on the web shop. Keep changes small.\n\n" +
		"- Never run `npm install`. Use `pnpm install`.\n"
	ignoredLine = "AGENTS.md:5"
)

// requests are what the user asks for in the first week, by session.
var requests = map[int]string{
	3:  "Push it, then a draft PR please",
	8:  "ok, open the PR. As a draft!",
	13: "make that pull request a draft",
}

func (s *player) play() {
	s.onDay(0)
	s.write("AGENTS.md", instructions)
	s.write("MEMORY.md", "# Memory\n")
	s.do("hone", "init")
	s.do("git", "add", "--all")
	s.do("git", "commit", "--message", "Write the agent's instructions")
	s.ingestDays(1, 7, firstWeek)
	s.requestsBecomeARule()
	s.ignoredRuleGetsAGuard()
	s.rulesAreMeasured()
	s.leaveADreamWaiting()
}

func firstWeek(session int) []eventLine {
	work := []eventLine{ran("pnpm install"), failed("pytest", "ModuleNotFoundError: No module named 'shop'"), migration(session)}
	if session%4 == 0 {
		work[0] = ran("npm install")
	}
	if request, found := requests[session]; found {
		work = append(work, said(request), ran("gh pr create --draft"))
	}
	return work
}

func laterWeeks(session int) []eventLine {
	return []eventLine{ran("pnpm install"), ran("uv run pytest"), migration(session)}
}

func migration(session int) eventLine {
	const command = "psql -f migrate.sql"
	if session%4 == 3 {
		return ran(command)
	}
	return failed(command, `psql: error: connection to server at "localhost", port 5432 failed: Connection refused`)
}

func (s *player) requestsBecomeARule() {
	s.narrate("1. A request that you keep repeating becomes a rule")
	s.explain("In one week you ask your agent for the same thing three times. hone boils the week down to a brief, " +
		"and your own model words the lesson. Here the model's answer is scripted.")
	s.answerBrief(true, lesson{"Open pull requests as drafts, with `gh pr create --draft`.", "draft"})
	s.do("hone", "approve", s.waiting("promotion")[0])
	s.explain("You approve it. That is one commit, and the agent reads the rule from its next conversation on.")
}

func (s *player) ignoredRuleGetsAGuard() {
	s.narrate("2. A rule that the agent ignores gets a guard")
	s.show("hone", "audit")
	s.show("hone", "guard", ignoredLine)
	s.do("hone", "approve", s.waiting("guard")[0])

	var answer struct {
		HookSpecificOutput struct{ PermissionDecisionReason string }
	}
	const call = `{"hook_event_name": "PreToolUse", "session_id": "chat-15", "tool_name": "Bash", ` +
		`"tool_input": {"command": "cd web && npm install"}}`
	s.ask(call, &answer, "hook", "claude-code")
	s.explain("You approve it. When the agent next tries `cd web && npm install`, the call is stopped, and it reads:\n  " +
		strings.ReplaceAll(answer.HookSpecificOutput.PermissionDecisionReason, "\n", "\n  "))
}

func (s *player) rulesAreMeasured() {
	s.narrate("3. Each rule is measured against its commit, and one that fails is reverted")
	s.answerBrief(false,
		lesson{"Run the tests with `uv run pytest`.", "No module"},
		lesson{"Wait ten seconds before a migration, since the database starts slowly.", "psql"})
	var rules []struct{ ID string }
	s.ask("", &rules, slices.Concat([]string{"approve", "--json"}, s.waiting("promotion"))...)
	s.explain("You also approved two rules about failures: one for pytest, and a guess about the database. Two weeks later:")
	s.ingestDays(8, 21, laterWeeks)
	s.do("hone", "cycle")
	for _, rule := range rules {
		s.show("hone", "verify", rule.ID)
	}
	s.waiting("revert")
	s.explain("You leave the revert, so three days later the nightly cycle applies it. It is all plain git:")
	s.ingestDays(22, lastDay, laterWeeks)
	s.do("hone", "cycle")
	s.show("git", "log", "--oneline", "--", "AGENTS.md", ".hone/guards")
}

// leaveADreamWaiting gives the user something to review, and the page something to chart.
func (s *player) leaveADreamWaiting() {
	s.do("hone", "note", "Decision: Prices are stored in whole cents, because floats lost money on refunds.")
	s.do("hone", "note", "Lesson: the payment sandbox rejects cards that expire in the current month.")
	s.do("hone", "score", "8", "8", "7", "8", "7")
	s.do("hone", "dream")
	s.waiting("dream")
}

// lesson is one of the scripted model's. It cites the evidence that holds a word.
type lesson struct{ text, word string }

// answerBrief does what a model does with a brief.
func (s *player) answerBrief(inView bool, lessons ...lesson) {
	var page struct{ Evidence []struct{ ID, Text string } }
	s.ask("", &page, "reflect", "--prepare", "--days", "0")
	type answered struct {
		Text    string   `json:"text"`
		Sources []string `json:"sources"`
	}
	var answer struct {
		Lessons []answered `json:"lessons"`
	}
	for _, l := range lessons {
		worded := answered{Text: l.text}
		for _, item := range page.Evidence {
			if strings.Contains(item.Text, l.word) {
				worded.Sources = append(worded.Sources, item.ID)
			}
		}
		answer.Lessons = append(answer.Lessons, worded)
	}
	text, _ := json.Marshal(answer) // It is a plain struct.
	if inView {
		s.showWith(string(text), "hone", "reflect", "--from", "-")
		return
	}
	s.run(string(text), nil, "hone", "reflect", "--from", "-")
}

// waiting returns the numbers of the open proposals of a kind. It gives at least one, even after an error.
func (s *player) waiting(kind string) (numbers []string) {
	var open []struct {
		Number int
		Kind   string
	}
	s.ask("", &open, "proposals", "--json")
	for _, proposal := range open {
		if proposal.Kind == kind {
			numbers = append(numbers, fmt.Sprint(proposal.Number))
		}
	}
	if len(numbers) > 0 {
		return numbers
	}
	if s.err == nil {
		s.err = problem.Failed("the demo expected a %s to be proposed", kind).Next("please report it")
	}
	return []string{""}
}
