package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/app/cycle"
	"hone/internal/external/host/known"
	"hone/internal/loop/capture"
	"hone/internal/loop/ingest"
	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/transfer/importer"
)

func ingestCommand() command {
	return command{
		name: "ingest", args: "[PATH...]", run: runIngest, example: "ingest --host claude-code",
		summary: "learn from the transcripts of an agent, or from event lines; - is standard input",
		flags: []cli.Flag{
			text("host", "find the past conversations of `HOST` ("+join(known.Names())+"), and open the proposals that they support"),
			&cli.IntFlag{Name: "days", Usage: "read only the conversations of the last `N` days; 0 is all", DefaultText: fmt.Sprintf("%d with --host alone, else all", ingest.HistoryDays)},
		},
	}
}

type ingestReport struct {
	capture.Intake
	Proposed []review.ProposalView `json:"proposed"`
}

func (c *call) ingestRequest() (request ingest.Request, err error) {
	host := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(c.String("host"))), "_", "-")
	request = ingest.Request{Paths: c.Args().Slice(), Input: c.App.Reader}
	if host != "" {
		if request.Host, err = known.Host(host); err != nil {
			return request, problem.Usage("unknown host %.40q", host).Next("use one of: %s", join(known.Names()))
		}
	}
	days := c.Int("days")
	switch {
	case host == "" && len(request.Paths) == 0:
		return request, problem.Usage("PATH is missing").Next("name a file or a folder, or find a host's history: hone ingest --host claude-code")
	case days < 0:
		return request, problem.Usage("--days cannot be negative").Next("give --days 0 for all")
	case len(request.Paths) == 0 && !c.IsSet("days"):
		days = ingest.HistoryDays
	}
	if days > 0 {
		request.Since = c.options.Now.AddDate(0, 0, -days)
	}
	return request, nil
}

func runIngest(c *call) error {
	if c.NArg() == 1 && importer.IsTaskSummary(c.arg(0)) {
		return c.importCandidates(c.Args().Slice())
	}
	request, err := c.ingestRequest()
	if err != nil {
		return err
	}
	return c.use(func(w *workspace.Workspace) (err error) {
		meter := newByteMeter(c.App.ErrWriter)
		request.Progress = meter.show
		report := ingestReport{Proposed: []review.ProposalView{}}
		report.Intake, err = ingest.Run(w, request)
		meter.clear()
		if err != nil {
			return err
		}
		if len(request.Paths) == 0 {
			if report.Proposed, err = cycle.Propose(w); err != nil {
				w.Warn("not every lesson could be proposed: " + problem.Explain(err))
			}
		}
		return cmp.Or(c.result(report, func() { c.printIngest(w, report, len(request.Paths) == 0) }), report.Err())
	})
}

func (c *call) printIngest(w *workspace.Workspace, report ingestReport, proposing bool) {
	c.printIntake(report.Intake, "")
	for _, reason := range slices.Sorted(maps.Keys(report.LeftOut)) {
		c.say("  left out, %s: %d", reason, report.LeftOut[reason])
	}
	if report.Entries > 0 {
		c.say("New entries: %d; `hone list` shows them.", report.Entries)
	}
	for _, p := range report.Proposed {
		c.sayIn(green, "Proposed #%d for %s: %s", p.Number, p.Target, p.Text)
	}
	switch {
	case len(report.Proposed) > 0:
		c.say("Next: hone review")
	case report.Entries > 0 && proposing:
		c.say("Nothing in it is certain enough for hone to word a rule alone. Your model can find the rest.")
		c.say("Next: %s", c.reflectAdvice(w, ""))
	case report.Entries > 0:
		c.say("Next: hone cycle")
	}
}
