package cli

import (
	"github.com/urfave/cli/v2"

	"hone/internal/app/install"
	"hone/internal/external/host/known"
	"hone/internal/problem"
)

func installCommands() []command {
	hosts := "; HOST is one of " + join(known.Names())
	unasked := toggle("yes", "ask no questions")
	return []command{
		{name: "install", args: "[HOST]", summary: "set up every agent on this machine and learn from its history, or set up one" + hosts, example: "install claude-code --nightly cron",
			run: func(c *call) error { return runInstall(c, false) }, flags: []cli.Flag{
				text("nightly", "run the cycle each night with this `SCHEDULER`: "+join(install.Schedulers())),
				texts("switch-off", "switch off a `FEATURE` that overlaps with hone: "+join(install.Features())), unasked, dryRun(),
			}},
		{name: "uninstall", args: "HOST", summary: "undo install, and keep what was learned" + hosts, example: "uninstall claude-code",
			run: func(c *call) error { return runInstall(c, true) }, flags: []cli.Flag{unasked, dryRun()}},
	}
}

func (c *call) installRequest(remove bool) (request install.Request, err error) {
	request = install.Request{Remove: remove, Dir: c.namedWorkspace(), Nightly: choice(c, "nightly", install.Schedulers())}
	if c.NArg() > 0 {
		if request.Host, err = problem.Require("host", c.arg(0), known.Names()); err != nil {
			return request, err
		}
	}
	request.SwitchOff = choices(c, "switch-off", "feature", install.Features())
	return request, c.badFlag
}

func runInstall(c *call, remove bool) error {
	request, err := c.installRequest(remove)
	if err != nil {
		return err
	}
	if request.Host == "" {
		return runFirstInstall(c, request)
	}
	plan, err := install.Prepare(request, c.options)
	if err != nil {
		return err
	}
	agrees := c.installQuestions()
	if agrees != nil && !remove {
		if plan, err = install.Prepare(offerInstallExtras(plan, request, agrees), c.options); err != nil {
			return err
		}
	}
	if !c.asJSON {
		c.printInstallSteps(plan.Steps)
		if err := c.flush(); err != nil {
			return err
		}
	}
	if agrees != nil && len(plan.Steps) > 0 && !agrees("Make these changes?") {
		return problem.Refused("nothing was changed").Next("run it again and answer y")
	}
	if !c.Bool("dry-run") {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	return c.result(plan, func() { c.printInstallOutcome(plan, remove, agrees == nil) })
}

// installQuestions returns a way to ask yes or no, or nil if nobody is to be asked.
func (c *call) installQuestions() func(question string) bool {
	if !c.canAsk() || c.Bool("yes") || c.Bool("dry-run") {
		return nil
	}
	return c.askYes
}

func offerInstallExtras(plan *install.Plan, request install.Request, agrees func(string) bool) install.Request {
	for _, overlap := range plan.Overlaps {
		if !overlap.SwitchedOff && agrees(overlap.Detail+"\nSwitch it off?") {
			request.SwitchOff = append(request.SwitchOff, overlap.Name)
		}
	}
	scheduler := install.Offered(plan.Host)
	question := "Have " + string(scheduler) + " run it?"
	if scheduler == install.Sessions {
		question = "Start it in the background with the first session of each day?"
	}
	if request.Nightly == "" && plan.Nightly == install.NoScheduler &&
		agrees("The nightly cycle verifies rules and distils logs.\n"+question) {
		request.Nightly = scheduler
	}
	return request
}

func (c *call) printInstallSteps(steps []install.Step) {
	for _, step := range steps {
		c.sayIn(bold, "%-6s %s", step.Action, step.Path)
		c.say("       %s", step.Summary)
		c.diff(step.Diff)
	}
	if len(steps) > 0 {
		c.say("")
	}
}

func (c *call) printInstallOutcome(plan *install.Plan, remove, offer bool) {
	switch {
	case len(plan.Steps) == 0 && remove:
		c.say("hone is not installed in %s; nothing was changed.", plan.Host)
	case len(plan.Steps) == 0:
		c.say("hone is already installed in %s, with the workspace %s; nothing was changed.", plan.Host, plan.Workspace)
	case !plan.Applied:
		c.sayDryRun()
	case remove:
		c.sayIn(green, "Removed hone from %s.", plan.Host)
	default:
		c.sayIn(green, "Installed hone in %s, with the workspace %s.", plan.Host, plan.Workspace)
	}
	c.printInstallList("Notes:", plan.Notes)
	c.printInstallList("Still to do:", plan.Todo)
	if !remove && offer {
		c.printInstallList("Optional:", append(overlapOffers(plan), nightlyOffers(plan)...))
	}
}

func overlapOffers(plan *install.Plan) (offers []string) {
	for _, overlap := range plan.Overlaps {
		if !overlap.SwitchedOff {
			offers = append(offers, overlap.Detail+"\n  To switch it off: hone install "+plan.Host+" --switch-off "+string(overlap.Name))
		}
	}
	return offers
}

func nightlyOffers(plan *install.Plan) []string {
	if plan.Nightly != install.NoScheduler {
		return nil
	}
	scheduler := install.Offered(plan.Host)
	return []string{"To verify rules and distil logs each night: hone install " + plan.Host + " --nightly " + string(scheduler)}
}

func (c *call) printInstallList(heading string, items []string) {
	if len(items) > 0 {
		c.sayIn(bold, "\n%s", heading)
	}
	for _, item := range items {
		c.say("- %s", item)
	}
}
