package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"hone/internal/app/cycle"
	"hone/internal/app/firstrun"
	"hone/internal/app/install"
	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/strutil"
)

// firstRun is `hone install` with no host, and its result.
type firstRun struct {
	Hosts    []*install.Plan       `json:"hosts"`
	History  []firstrun.History    `json:"history"`
	Findings []firstrun.Finding    `json:"findings"`
	Proposed []review.ProposalView `json:"proposed"`
	Next     []string              `json:"next"`

	c     *call
	setup *firstrun.Setup
	// asks means that a person is there to answer.
	asks bool
}

func runFirstInstall(c *call, request install.Request) error {
	r := &firstRun{
		History: []firstrun.History{}, Findings: []firstrun.Finding{}, Proposed: []review.ProposalView{}, Next: []string{},
		c: c, asks: c.installQuestions() != nil,
	}
	var err error
	if r.setup, err = firstrun.Prepare(request, c.options); err != nil {
		return err
	}
	// The one question covers the nightly cycle, so it is planned only where that is asked. A schedule that exists stays.
	isUnscheduled := request.Nightly == "" && r.setup.Plans[0].Nightly == install.NoScheduler
	if r.asks && isUnscheduled && len(r.setup.Steps()) > 0 {
		request.Nightly = install.Offered("")
		if r.setup, err = firstrun.Prepare(request, c.options); err != nil {
			return err
		}
	}
	r.Hosts = r.setup.Plans
	if c.Bool("dry-run") {
		return c.result(r, func() {
			c.printInstallSteps(r.setup.Steps())
			c.sayDryRun()
		})
	}
	if err := r.install(); err != nil {
		return err
	}
	for _, dir := range r.setup.Workspaces() {
		if err := r.learnIn(dir); err != nil {
			return err
		}
	}
	return c.result(r, r.printEnd)
}

// show prints a stage as soon as it is done, since the next may take minutes.
func (r *firstRun) show(stage func()) error {
	if r.c.asJSON {
		return nil
	}
	stage()
	return r.c.flush()
}

func (r *firstRun) install() error {
	c := r.c
	var hosts []string
	for _, plan := range r.Hosts {
		hosts = append(hosts, plan.Host)
	}
	steps := r.setup.Steps()
	err := r.show(func() {
		c.sayIn(bold, "Found %s.", join(hosts))
		for _, step := range steps {
			c.say("  %-6s %s: %s", step.Action, fsutil.WithTilde(step.Path), step.Summary)
		}
	})
	if err != nil {
		return err
	}
	if r.asks && len(steps) > 0 && !r.agreesTo(steps) {
		return problem.Refused("nothing was changed").Next("run it again and answer y, or name one agent: hone install %s", hosts[0])
	}
	if err := r.setup.Apply(); err != nil {
		return err
	}
	return r.show(func() {
		if len(steps) == 0 {
			c.say("hone is installed already.")
			return
		}
		c.sayIn(green, "Installed. `hone uninstall %s` takes it out again.", hosts[0])
	})
}

func (r *firstRun) agreesTo(steps []install.Step) bool {
	for {
		answer, _ := r.c.askLine("Make these changes, and read your past conversations? It all stays on this machine. [y/N, d for the diffs] ")
		if !strings.EqualFold(answer, "d") {
			return isYes(answer)
		}
		r.c.printInstallSteps(steps)
	}
}

// learnIn takes one workspace from its agents' history to a review.
func (r *firstRun) learnIn(dir string) error {
	w, err := r.c.open(dir)
	if err != nil {
		return err
	}
	defer r.c.closeWorkspace()
	if found, err := r.readHistory(w); err != nil || !found {
		return err
	}
	if err := r.audit(w); err != nil {
		return err
	}
	// A model words a lesson better than hone does, so it has the first try.
	if r.asks {
		if err := r.reflect(w); err != nil {
			w.Warn(problem.Explain(err))
		}
	}
	proposed, err := cycle.Propose(w)
	if err != nil {
		w.Warn("not every lesson could be proposed: " + problem.Explain(err))
	}
	r.Proposed = append(r.Proposed, proposed...)
	if err := r.review(w); err != nil {
		return err
	}
	return r.noteNext(w)
}

func (r *firstRun) readHistory(w *workspace.Workspace) (found bool, err error) {
	meter := newByteMeter(r.c.App.ErrWriter)
	read, err := r.setup.ReadHistory(w, meter.show)
	meter.clear()
	if err != nil {
		return false, err
	}
	r.History = append(r.History, read...)
	return hasSteps(read), r.show(func() {
		for _, h := range read {
			r.c.say("Read the history of %s: %d calls and turns, %d of them new.", h.Host, h.Added+h.Known, h.Added)
			if skipped := len(h.Skipped) + h.Unlisted; skipped > 0 {
				r.c.say("  %s could not be read, such as %s: %s", strutil.Plural(skipped, "part"), h.Skipped[0].Source, h.Skipped[0].Reason)
			}
		}
	})
}

// hasSteps reports whether any of the histories held a call or a turn.
func hasSteps(read []firstrun.History) bool {
	return slices.ContainsFunc(read, func(h firstrun.History) bool { return h.Added+h.Known > 0 })
}

func (r *firstRun) audit(w *workspace.Workspace) error {
	here, _ := os.Getwd() // Without one, the workspace's own files are read.
	findings, err := firstrun.Audit(w, here)
	if err != nil {
		w.Warn("your instruction files could not be audited: " + problem.Explain(err))
	}
	r.Findings = append(r.Findings, findings...)
	return r.show(func() {
		if len(findings) > 0 {
			r.c.sayIn(bold, "\nIn the instructions that you have now (`hone audit` has more):\n")
		}
		for _, found := range findings {
			if found.Folder != here {
				r.c.say("In the folder %s:", fsutil.WithTilde(found.Folder))
			}
			r.c.printFinding(found.Finding)
		}
	})
}

func (r *firstRun) reflect(w *workspace.Workspace) error {
	c := r.c
	unread, err := reflection.CountUnread(w)
	if err != nil || unread.Total() == 0 {
		return err
	}
	if !usercmd.IsSet(w, usercmd.Model) {
		if agreed, err := c.offerModel(w); err != nil || !agreed {
			return err
		}
	}
	answer, err := reflection.Consult(w, c.consultation(reflection.Request{}))
	if err != nil || answer == nil {
		return err
	}
	result, err := proposeAnswer(w, answer)
	if err != nil {
		return err
	}
	c.say("Your model's answer gave %s.", strutil.Plural(len(result.Proposals), "proposal"))
	if len(result.Skipped) > 0 {
		c.say("hone held over or refused %d more, such as: %s", len(result.Skipped), result.Skipped[0].Reason)
	}
	c.printIgnored(result.Ignored)
	return nil
}

func (r *firstRun) review(w *workspace.Workspace) error {
	view, err := review.Open(w)
	if err != nil {
		return err
	}
	queue := view.Queue()
	if len(queue) == 0 {
		return nil
	}
	if r.asks {
		r.c.sayIn(bold, "\n%s to review. Each that you approve is one commit, which `hone revert` undoes.", strutil.Plural(len(queue), "proposal"))
		return r.c.walkThrough(w, queue)
	}
	return r.show(func() {
		for _, record := range queue {
			p := view.ViewProposal(record)
			r.c.sayIn(green, "Proposed #%d for %s: %s", p.Number, p.Target, p.Text)
		}
	})
}

// noteNext keeps the next step for a workspace, if it has something to review or to reflect on.
func (r *firstRun) noteNext(w *workspace.Workspace) error {
	view, err := review.Open(w)
	if err != nil {
		return err
	}
	unread, err := reflection.CountUnread(w)
	if err != nil {
		return err
	}
	where := ""
	if w.Dir != workspace.PersonalDir() {
		where = " -C " + w.Dir
	}
	if len(view.Waiting()) > 0 {
		r.Next = append(r.Next, "hone review"+where)
	}
	if unread.Total() > 0 {
		r.Next = append(r.Next, r.c.reflectAdvice(w, where))
	}
	return nil
}

func (r *firstRun) printEnd() {
	c := r.c
	var notes, todo, offers []string
	for _, plan := range r.Hosts {
		notes = append(notes, plan.Notes...)
		todo = append(todo, plan.Todo...)
		offers = append(offers, overlapOffers(plan)...)
	}
	offers = append(offers, nightlyOffers(r.Hosts[0])...)
	c.printInstallList("Notes:", notes)
	c.printInstallList("Still to do:", todo)
	c.printInstallList("Optional:", offers)
	c.say("")
	if !hasSteps(r.History) {
		c.say("There are no past conversations to learn from yet.")
	}
	c.say("From now on hone notes what fails and what you ask for, and your agent tells you when there is something to review.")
	c.say("Next: %s", cmp.Or(strings.Join(r.Next, "\nThen: "), "use your agent as usual. `hone` shows where things stand."))
}
