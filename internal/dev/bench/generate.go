package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"time"
)

const (
	historyDays    = 3 * 365
	sessionsPerDay = 3
	entriesPerTurn = 5
	ruleCount      = 200
)

// generate makes a workspace as years of use would: entries, as many runs that worked, daily logs and rules.
func (p *place) generate(entries int) {
	p.hone("init")
	for _, key := range []string{"budget.block", "budget.file_cap", "budget.user_cap"} {
		p.hone("config", "set", key, "200000")
	}
	s := newSampler(1, entries/4)
	for day := range historyDays {
		name := today.AddDate(0, 0, -day).Format(time.DateOnly)
		p.write("memory/"+name+".md", s.dailyLog(name))
	}
	p.git("add", "memory")
	p.git("commit", "-m", "Add the daily logs")
	p.feed(func(out io.Writer) { writeHistory(out, s, entries) }, "ingest", "-")

	// The rules are young, so that the first cycle does not revert them all for want of effect.
	for i, id := range p.firstPatterns(ruleCount) {
		p.hone("approve", p.propose(id, fmt.Sprintf("Check the %s before touching %s.", s.name(i, " "), s.name(i*13+5, "-"))))
	}
	p.hone("cycle")
	p.rejectAll()
	p.hone("cycle")
	p.git("gc", "--quiet")
}

// copyFor gives a binary a workspace of its own, so that every run starts from the same one.
func (p *place) copyFor(binary, name string) *place {
	fmt.Fprintf(os.Stderr, "preparing a copy for %s\n", binary)
	copied := p.emptyBeside(binary, name)
	copied.keep(os.CopyFS(copied.dir, os.DirFS(p.dir)))
	copied.git("update-index", "-q", "--refresh")
	return copied
}

// addTurns adds what the user typed, which an earlier release would not have kept, and clears the inbox again.
func (p *place) addTurns(count int) {
	p.feed(func(out io.Writer) { writeTurns(out, newSampler(2, 1), count) }, "ingest", "-")
	p.hone("cycle")
	for p.rejectAll() {
		p.hone("cycle")
	}
}

func writeTurns(out io.Writer, s *sampler, turns int) {
	encoder := json.NewEncoder(out)
	for i := range turns {
		if encoder.Encode(dated(s.turn(), i, turns)) != nil {
			return
		}
	}
}

// dated places the i-th of count lines in the history.
func dated(l line, i, count int) line {
	const span = historyDays * 24 * time.Hour
	at := today.Add(-span + span/time.Duration(count)*time.Duration(i))
	l.At = at.Format(time.RFC3339)
	l.Session = fmt.Sprintf("%s-%d", at.Format(time.DateOnly), at.Hour()*sessionsPerDay/24)
	return l
}

func writeHistory(out io.Writer, s *sampler, entries int) {
	buffered := bufio.NewWriter(out)
	defer buffered.Flush()
	encoder := json.NewEncoder(buffered)
	for i := range entries {
		for _, l := range []line{s.entry(), s.success()} {
			if encoder.Encode(dated(l, i, entries)) != nil {
				return // hone has stopped reading, and says why.
			}
		}
	}
}

// firstPatterns reads no more of the listing than it needs, since a child's peak memory starts at its parent's.
func (p *place) firstPatterns(count int) (ids []string) {
	listing, err := os.Create(filepath.Join(p.home, "patterns.json"))
	p.keep(err)
	if err != nil {
		return nil
	}
	defer listing.Close()
	p.run(nil, listing, p.binary, "patterns", "--all", "--json")
	decoder := json.NewDecoder(io.NewSectionReader(listing, 0, math.MaxInt64))
	_, err = decoder.Token()
	for err == nil && len(ids) < count && decoder.More() {
		var pattern struct{ ID string }
		err = decoder.Decode(&pattern)
		ids = append(ids, pattern.ID)
	}
	p.keep(err)
	return ids
}

func (p *place) propose(id, text string) string {
	var proposal struct{ ID string }
	p.ask(&proposal, "promote", id, "--text", text, "--keep-both", "--target", "AGENTS.md")
	return proposal.ID
}

func (p *place) proposeNew(text string) string {
	var logged struct{ ID string }
	p.ask(&logged, "log", "learning", text, "--pattern-key", text)
	return p.propose(logged.ID, text)
}

// rejectAll leaves the inbox as a user who keeps up with it would, and reports whether it held anything.
func (p *place) rejectAll() bool {
	var open []struct{ ID string }
	p.ask(&open, "proposals")
	args := []string{"reject"}
	for _, proposal := range open {
		args = append(args, proposal.ID)
	}
	if len(open) > 0 {
		p.hone(args...)
	}
	return len(open) > 0
}
