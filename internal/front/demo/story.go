package demo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

const lastDay = 35

// eventLine is one of hone's own event lines.
type eventLine struct {
	Type    string `json:"type"`
	At      string `json:"at"`
	Session string `json:"session"`
	Kind    string `json:"kind,omitempty"`
	Text    string `json:"text,omitempty"`
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit"`
	Output  string `json:"output,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

func ran(command, failure string) eventLine {
	return eventLine{Type: "run", Command: command, Output: failure, Exit: min(len(failure), 1)}
}

// logged is the agent's own note on a failed run.
func logged(run eventLine, text, fix string) eventLine {
	return eventLine{Type: "log", Kind: "error", Text: text, Command: run.Command, Output: run.Output, Fix: fix}
}

func npmFails() eventLine {
	return ran("npm install", `npm error code EUNSUPPORTEDPROTOCOL`+"\n"+`npm error Unsupported URL Type "workspace:": workspace:*`)
}

func migrateFails() eventLine {
	return ran("psql -f migrate.sql", `psql: error: connection to server at "localhost", port 5432 failed: Connection refused`)
}

// ingestDays feeds in two sessions a day, as a host's hooks would. Each has the user in it.
func (s *player) ingestDays(from, to int, work func(session int) []eventLine) {
	var lines strings.Builder
	// Both are over before the day's commands run.
	offsets := [2]time.Duration{-9 * time.Hour, -2 * time.Hour}
	for session := 2 * from; session < 2*(to+1); session++ {
		began := s.start.AddDate(0, 0, session/2).Add(offsets[session%2])
		for i, h := range append([]eventLine{{Type: "user", Text: "Carry on with the checkout page."}}, work(session)...) {
			h.At = began.Add(time.Duration(i) * time.Minute).Format(time.RFC3339)
			h.Session = fmt.Sprint("chat-", session)
			line, _ := json.Marshal(h) // It is a plain struct.
			lines.Write(append(line, '\n'))
		}
	}
	s.onDay(to)
	s.run(lines.String(), nil, "hone", "ingest", "-")
}

func migrate(session int) eventLine {
	if session%4 == 3 {
		return ran(migrateFails().Command, "")
	}
	return migrateFails()
}

func (s *player) play() {
	s.onDay(0)
	s.write("AGENTS.md", "# Agent instructions\n\nYou work on the web shop. Keep changes small.\n")
	s.write("MEMORY.md", "# Memory\n")
	s.write("USER.md", "# About the user\n")
	s.do("hone", "init")
	s.do("git", "add", "--all")
	s.do("git", "commit", "--message", "Write the agent's instructions")
	s.mistakesRecur()
	s.rulesAreMeasured()
	s.memoryGrows()
	s.narrate("It is all plain git.")
	s.show("git", "log", "--format=%h %ad %s", "--date=short")
}

func (s *player) mistakesRecur() {
	s.narrate("Week 1. The agent keeps making two mistakes, and notes what it thinks would help.")
	s.ingestDays(1, 7, func(session int) []eventLine {
		work := []eventLine{npmFails(), migrate(session)}
		if session%5 == 0 {
			work[0] = ran("pnpm install", "")
		}
		return work
	})
	for _, note := range []eventLine{
		logged(npmFails(), "npm cannot install workspace packages", "pnpm install"),
		logged(migrateFails(), "the migration cannot reach the database",
			"Wait ten seconds before running psql, since the database starts slowly."),
	} {
		s.run("", nil, "hone", "log", "error", note.Text, "--command", note.Command, "--output", note.Output, "--fix", note.Fix,
			"--session", "chat-14")
	}
	s.show("hone", "cycle")
	s.narrate("No instruction has changed yet. You read each diff, and approve it.")
	numbers := s.waiting("promotion")
	s.show("hone", "proposals")
	s.show(slices.Concat([]string{"hone", "approve"}, numbers)...)
}

func (s *player) rulesAreMeasured() {
	s.narrate("Weeks 2 and 3. One mistake stops. The other goes on, so its rule was a wrong guess.")
	after := func(session int) []eventLine { return []eventLine{ran("pnpm install", ""), migrate(session)} }
	s.ingestDays(8, 21, after)
	s.show("hone", "cycle")
	s.waiting("revert")
	s.narrate("You are shown the revert, and leave it. Three days on, the cycle applies it.")
	s.ingestDays(22, 25, after)
	s.show("hone", "cycle")
}

func (s *player) memoryGrows() {
	s.narrate("Weeks 4 and 5. The agent keeps a daily log. A dream picks out the little that will last.")
	s.ingestDays(26, lastDay, func(session int) []eventLine {
		work := []eventLine{ran("pnpm install", ""), ran("pnpm test", "")}
		if session%7 == 0 {
			work = append(work, eventLine{Type: "log", Kind: "correction", Text: "Ask before deleting a branch."})
		}
		return work
	})
	for i, note := range []string{
		"Heartbeat OK, nothing new.",
		"Decision: Prices are stored in whole cents, because floats lost money on refunds.",
		"Ran the checkout tests, all green.",
		"Lesson: the payment sandbox rejects cards that expire in the current month.",
		"Checked the banner.",
	} {
		s.onDay(lastDay - 5 + i)
		s.do("hone", "note", note)
		s.do("hone", "score", fmt.Sprint(6+i/2), "8", fmt.Sprint(5+i), "8", "7")
	}
	s.onDay(lastDay)
	s.show("hone", "dream")
	s.run("", nil, slices.Concat([]string{"hone", "approve"}, s.waiting("dream"))...)
	s.narrate("You approve that, and state a preference. Each is one commit.")
	s.show("hone", "pref", "set", "answer_length", "short")
	s.do("hone", "cycle")
	s.show("hone", "changes")
}
