package cli

import (
	"github.com/urfave/cli/v2"

	"hone/internal/loop/verify"
)

func loopCommands() []command {
	return []command{
		{name: "cycle", summary: "import, reflect, propose, verify, revert and age; safe to run from cron", example: "cycle --all", run: runCycle,
			flags: []cli.Flag{toggle("all", "every workspace that `hone init` has registered"), dryRun()}},
		{name: "verify", args: "[ID]", summary: "show whether each change helped, or record a judgement of one", run: runVerify,
			example: `verify k3x9f2 --outcome effective --evidence "five installs, no failure"`,
			flags:   []cli.Flag{choiceFlag("outcome", verify.Outcomes), text("evidence", "what you saw")}},
		{name: "score", args: "ACCURACY USEFULNESS EFFICIENCY TONE PROACTIVENESS [NOTE]", summary: "rate a conversation, from 0 to 10 on each dimension",
			example: `score 8 7 9 8 7 "one correction"`, run: runScore, flags: []cli.Flag{text("session", "the session's `ID` (default: $HONE_SESSION or the host's own)")}},
		{name: "trends", args: "[DAYS]", summary: "chart the scores of the last 7 days, or of DAYS", example: "trends 30", run: runTrends},
	}
}
