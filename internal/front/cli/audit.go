package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/audit"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// firstFindings is how many findings fit the first screen.
const firstFindings = 3

func auditCommand() command {
	return command{
		name: "audit", summary: "find the instructions that the agent breaks, that fail, or that are out of date",
		args: "[FILE...]", example: "audit CLAUDE.md --days 30", run: afterFlush(runAudit),
		flags: []cli.Flag{
			&cli.IntFlag{Name: "days", Usage: "read only the last `N` days of history; 0 reads everything"},
			toggle("all", "print every finding, every instruction that was checked, and every file"),
		},
	}
}

func runAudit(c *call) error {
	request := audit.Request{Files: c.Args().Slice(), Days: c.Int("days")}
	request.Dir, _ = os.Getwd() // Without one, the workspace's own files are read.
	return c.read(func(w *workspace.Workspace) error {
		report, err := audit.Run(w, request)
		if err != nil {
			return err
		}
		return c.result(report.Instructions, func() { c.printAudit(report) })
	})
}

func (c *call) printAudit(report *audit.Report) {
	if len(report.Files) == 0 {
		c.say("There is no instruction file here, such as AGENTS.md or CLAUDE.md. To read another: hone audit FILE")
		return
	}
	findings := report.Findings()
	shown := findings
	if !c.Bool("all") {
		shown = findings[:min(len(findings), firstFindings)]
	}
	for _, finding := range shown {
		c.printFinding(finding)
	}
	switch {
	case len(findings) == 0:
		c.say("Found nothing wrong in what hone can judge.\n")
	case len(shown) < len(findings):
		c.say("And %s.\n", strutil.Plural(len(findings)-len(shown), "more finding"))
	}
	if c.Bool("all") {
		c.printAuditTables(report)
	}
	c.printAuditScope(report)
}

func (c *call) printFinding(finding audit.Finding) {
	const width = 100
	c.sayIn(bold, "%s:%d  %s", finding.Path, finding.Line, cut(finding.Heading, width/2))
	c.say("  “%s”", cut(strings.ReplaceAll(finding.Text, "**", ""), width))
	c.sayIn(yellow, "  %s", cut(finding.Summary, 3*width))
	for _, example := range finding.Examples {
		c.say("    %s  %s", date(example.At), cut(example.String(), width-len("    2006-01-02  ")))
	}
	c.say("  Next: %s\n", finding.Next)
}

func (c *call) printAuditTables(report *audit.Report) {
	count := func(number *int) string {
		if number == nil {
			return "?"
		}
		return strconv.Itoa(*number)
	}
	rows := [][]string{{"INSTRUCTION", "SINCE", "MATTERED", "BROKEN", "GUARD", "CHECK"}}
	for _, i := range report.Checked() {
		broken := count(i.Broken)
		if i.Broken == nil && i.Matched > 0 {
			broken = fmt.Sprintf("up to %d", i.Matched)
		}
		rows = append(rows, []string{i.Place(), date(i.Since), count(i.Relevant), broken, i.GuardedBy, i.Check.String()})
	}
	if len(rows) > 1 {
		c.table(rows)
		c.say("To enforce one: hone guard FILE:LINE\n")
	}
	rows = [][]string{{"FILE", "CHARACTERS", "TOKENS", "LOADED"}}
	for _, file := range report.Files {
		loaded := "for some paths"
		if file.Always {
			loaded = "always"
		}
		rows = append(rows, []string{file.Path, strconv.Itoa(file.Characters), strconv.Itoa(file.Tokens), loaded})
	}
	c.table(rows)
	c.say("")
}

func (c *call) printAuditScope(report *audit.Report) {
	c.say("%s", report.Scope())
	if report.Conversations == 0 {
		c.say("There is no history to read them against. `hone install` reads your past conversations, as does `hone ingest PATH`.")
	} else if !c.Bool("all") && len(report.Checked())+len(report.Findings()) > 0 {
		c.say("`hone audit --all` lists everything that was checked.")
	}
}
