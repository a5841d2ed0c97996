package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// benchCase is one row of the table. Its run prepares what it needs, and returns the cost of the command alone.
type benchCase struct {
	name   string
	target float64 // in G; 0 for none
	run    func(number int) cost
	// rarer divides the number of runs, for what is slow.
	rarer int
}

func cases(p *place) []benchCase {
	s := newSampler(uint64(time.Now().UnixNano()), 1000)
	plain := func(args ...string) func(int) cost { return func(int) cost { return p.hone(args...) } }
	log := func(int) cost {
		f := s.failure(int(s.troubles.Uint64()))
		return p.hone("log", "error", f.Command+" failed", "--command", f.Command, "--output", f.Output)
	}
	hook := func(event, fields string) func(int) cost {
		return func(int) cost {
			payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"bench-%d","tool_use_id":"call-%[2]d","cwd":%q,%s}`, event, s.Uint32(), p.dir, fields)
			return p.run(strings.NewReader(payload), nil, p.binary, "hook", "claude-code")
		}
	}
	known := s.failure(0)
	call := fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q}`, known.Command)
	proposal := func() string {
		// The number keeps it from being a rule that the workspace has already.
		return p.proposeNew(fmt.Sprintf("Rotate the %s-%d weekly.", s.name(s.IntN(100_000), "-"), s.Uint32()))
	}
	return []benchCase{
		{"`cycle` with nothing new", 25, warmed(plain("cycle")), 3},
		{"`cycle` a day later", 0, func(int) cost {
			p.now = p.now.AddDate(0, 0, 1)
			return p.hone("cycle")
		}, 5},
		{"`status`", 1.5, warmed(plain("status")), 1},
		{"`check`", 1.5, warmed(plain("check", known.Command)), 1},
		{"`recall`", 4, warmed(plain("recall", "why is the invoice queue slow")), 1},
		{"`context`", 4, warmed(plain("context", "--topic", "billing")), 1},
		{"`reflect --prepare`", 0, warmed(plain("reflect", "--prepare")), 5},
		{"`audit`", 0, warmed(plain("audit")), 5},
		{"`hook` before a command", 1, hook("PreToolUse", call), 1},
		{"`hook` after a command", 1, hook("PostToolUse", call+`,"tool_response":{"stdout":"ok","stderr":""}`), 1},
		{"`hook` on a prompt", 4, hook("UserPromptSubmit", `"prompt":"why is the invoice queue slow?"`), 1},
		{"`log`", 1.5, warmed(log), 1},
		{"`status` after a `log`", 0, func(number int) cost {
			log(number)
			return p.hone("status")
		}, 1},
		{"`approve`", 8, func(int) cost { return p.hone("approve", proposal()) }, 3},
		{"`revert`", 8, func(int) cost {
			id := proposal()
			p.hone("approve", id)
			return p.hone("revert", id, "--yes")
		}, 3},
		{"Rebuilding the index", 1000, func(int) cost {
			p.keep(os.RemoveAll(filepath.Join(p.dir, ".git", "hone", "index")))
			return p.hone("check", "ls")
		}, 15},
		{"The first `status` after that", 0, plain("status"), 100},
		{"The first `recall` after that", 0, plain("recall", "invoice"), 100},
	}
}

// warmed leaves out a first run, which may catch up on what an earlier case did.
func warmed(run func(int) cost) func(int) cost {
	return func(number int) cost {
		if number == 0 {
			run(number)
		}
		return run(number)
	}
}
