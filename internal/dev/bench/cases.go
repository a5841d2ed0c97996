package bench

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// once is the rarer of a case that only its first run can measure.
const once = math.MaxInt

// benchCase is one row of the table. Its run prepares what it needs, and returns the cost of the command alone.
type benchCase struct {
	name   string
	target float64 // in G; 0 for none
	run    func(number int) cost
	// rarer divides the number of runs, for what is slow.
	rarer int
	// needs names a command that an older release may lack.
	needs string
}

func cases(p *place, seed uint64, transcripts string) []benchCase {
	s := newSampler(seed, 1000)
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
	all := []benchCase{
		{name: "`cycle` with nothing new", target: 25, rarer: 3, run: warmed(plain("cycle"))},
		{name: "`cycle` a day later", rarer: 5, run: func(int) cost {
			p.now = p.now.AddDate(0, 0, 1)
			return p.hone("cycle")
		}},
		{name: "`status`", target: 1.5, run: warmed(plain("status"))},
		{name: "`check`", target: 1.5, run: warmed(plain("check", known.Command))},
		{name: "`recall`", target: 4, run: warmed(plain("recall", "why is the invoice queue slow"))},
		{name: "`context --topic`", target: 4, run: warmed(plain("context", "--topic", "billing"))},
		{name: "`reflect --prepare`", needs: "reflect", rarer: 8, run: plain("reflect", "--prepare")},
		{name: "`audit`", needs: "audit", rarer: 8, run: plain("audit")},
		{name: "`hook` before a command", target: 1, run: hook("PreToolUse", call)},
		{name: "`hook` after a command", target: 1, run: hook("PostToolUse", call+`,"tool_response":{"stdout":"ok","stderr":""}`)},
		{name: "`hook` on a prompt", target: 4, run: hook("UserPromptSubmit", `"prompt":"why is the invoice queue slow?"`)},
		{name: "`log`", target: 1.5, run: warmed(log)},
		{name: "`status` after a `log`", run: func(number int) cost {
			log(number)
			return p.hone("status")
		}},
		{name: "`approve`", target: 8, rarer: 3, run: func(int) cost { return p.hone("approve", proposal()) }},
		{name: "`revert --yes`", target: 8, rarer: 3, run: func(int) cost {
			id := proposal()
			p.hone("approve", id)
			return p.hone("revert", id, "--yes")
		}},
		{name: "Rebuilding the index", target: 1000, rarer: 15, run: func(int) cost {
			p.keep(os.RemoveAll(filepath.Join(p.dir, ".git", "hone", "index")))
			return p.hone("check", "ls")
		}},
		{name: "The first `status` after that", rarer: once, run: plain("status")},
		{name: "The first `recall` after that", rarer: once, run: plain("recall", "invoice")},
	}
	if transcripts == "" {
		return all
	}
	return append(all, benchCase{name: "`ingest` into a new workspace", rarer: 8, run: func(int) cost {
		empty := p.emptyBeside(p.binary, "ingest")
		empty.hone("init")
		took := empty.hone("ingest", transcripts)
		p.keep(empty.err)
		return took
	}})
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
