package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"hone/internal/loop/reflection"
	"hone/internal/loop/review"
	"hone/internal/loop/usercmd"
	"hone/internal/memory/skills"
	"hone/internal/model/brief"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/strutil"
	"hone/internal/text/textfile"
)

func reflectCommand() command {
	return command{
		name: "reflect", summary: "have your model read what is new in your history, and propose the lessons in it",
		example: "reflect --prepare --page 2", run: afterFlush(runReflect),
		flags: []cli.Flag{
			&cli.IntFlag{Name: "days", Usage: "read the last `N` days, read before or not; 0 reads everything", DefaultText: "what is new"},
			text("project", "read only the project `NAME`"),
			toggle("prepare", "print the brief as JSON, for an agent to answer"),
			&cli.IntFlag{Name: "page", Usage: "with --prepare, print page `N`", Value: 1},
			text("from", "propose the lessons in the answer in `FILE` (- for standard input)"),
			dryRun(),
		},
	}
}

func runReflect(c *call) error {
	request := reflection.Request{Project: c.String("project"), Skills: skills.Author{}}
	if c.IsSet("days") {
		request.Days = new(c.Int("days"))
	}
	switch {
	case c.Int("days") < 0:
		return problem.Usage("--days cannot be negative").Next("give a number of days, or 0 for everything")
	case c.Bool("prepare") && c.IsSet("from"):
		return problem.Usage("--prepare and --from cannot go together").Next("give one of them")
	case c.IsSet("page") && !c.Bool("prepare"):
		return problem.Usage("--page needs --prepare").Next("hone reflect --prepare --page %d", c.Int("page"))
	case c.Bool("prepare"):
		return c.look(func(view *review.View) error {
			page, err := reflection.Prepare(view, request, c.Int("page"))
			if err != nil {
				return err
			}
			return c.printPage(page)
		})
	case c.IsSet("from"):
		return c.reflectFrom(c.String("from"))
	}
	return c.use(func(w *workspace.Workspace) error { return c.reflectWithModel(w, request) })
}

// printPage keeps the brief's own layout, since indenting it would make the page too long.
func (c *call) printPage(page brief.Page) error {
	_, err := c.App.Writer.Write(page.JSON())
	return err
}

func (c *call) reflectFrom(name string) error {
	text, from, err := c.readAnswer(name)
	if err != nil {
		return err
	}
	answer, err := reflection.ParseAnswer(text)
	if err != nil {
		return problem.Failed("cannot read %s: %w", from, err).Next(`write it as {"lessons": [%s]}`, reflection.LessonForm)
	}
	return c.use(func(w *workspace.Workspace) error { return c.proposeLessons(w, answer) })
}

// readAnswer reads a model's answer from a file or, for "-", from standard input.
func (c *call) readAnswer(name string) (text, from string, err error) {
	input := c.App.Reader
	from = "standard input"
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", "", problem.Failed("%w", err).Next("give the file that holds the answer to `hone %s --prepare`", c.Command.Name)
		}
		defer file.Close()
		input = file
		from = name
	}
	content, err := io.ReadAll(io.LimitReader(input, brief.MaxAnswerBytes+1))
	switch {
	case err != nil:
		return "", "", problem.Failed("cannot read %s: %w", from, err).Next("give a file of JSON")
	case len(content) > brief.MaxAnswerBytes:
		return "", "", problem.Refused("%s is over %d MB", from, brief.MaxAnswerBytes>>20).Next("give only the answer")
	}
	return textfile.Decode(content), from, nil
}

func (c *call) consultation(request reflection.Request) reflection.Consultation {
	how := reflection.Consultation{Request: request}
	if !c.asJSON {
		how.Starting = func(items, bytes int) {
			fmt.Fprintf(c.App.ErrWriter, "Asking your model to read %s (%d KB). This can take a few minutes.\n",
				strutil.Plural(items, "item"), (bytes+999)/1000)
		}
	}
	return how
}

// reflectAdvice is the way to have a model reflect that works from here. flags go after the command.
func (c *call) reflectAdvice(w *workspace.Workspace, flags string) string {
	canOfferModel := c.canAsk() && len(usercmd.InstalledPresets(w)) > 0
	if usercmd.IsSet(w, usercmd.Model) || canOfferModel {
		return "hone reflect" + flags
	}
	return "tell your agent to \"reflect\", which starts with: hone reflect --prepare" + flags
}

func (c *call) reflectWithModel(w *workspace.Workspace, request reflection.Request) error {
	how := c.consultation(request)
	answer, err := reflection.Consult(w, how)
	if errors.Is(err, reflection.ErrNoModel) && !w.IsDryRun() {
		agreed, offerErr := c.offerModel(w)
		if offerErr != nil {
			return offerErr
		}
		if agreed {
			answer, err = reflection.Consult(w, how)
		}
	}
	if err != nil {
		return err
	}
	if answer == nil {
		return c.result(reflection.NewResult(), func() { c.say("Nothing new to reflect on. `hone reflect --days 0` reads everything again.") })
	}
	return c.proposeLessons(w, answer)
}

// offerModel asks a person at a terminal whether hone may use an installed host's model, and sets it if they agree.
func (c *call) offerModel(w *workspace.Workspace) (agreed bool, err error) {
	if !c.canAsk() {
		return false, nil
	}
	for _, name := range usercmd.InstalledPresets(w) {
		c.say("hone can have your own model find the lessons in your history, through %s.", name)
		if agreed, err = c.agreeToModel(w, name); err != nil {
			return false, err
		}
		if agreed {
			return true, usercmd.Set(w, string(usercmd.Model), name)
		}
	}
	return false, nil
}

// agreeToModel says what a value of model.command sends where. With nobody to ask, setting it is the agreement.
func (c *call) agreeToModel(w *workspace.Workspace, value string) (agreed bool, err error) {
	disclosure, err := usercmd.ModelDisclosure(w, value)
	if err != nil {
		return false, err
	}
	if !c.canAsk() {
		fmt.Fprintln(c.App.ErrWriter, sanitize.Terminal(disclosure))
		return true, nil
	}
	c.say("%s", disclosure)
	return c.askYes("Allow this?"), nil
}

func proposeAnswer(w *workspace.Workspace, answer *reflection.Answer) (result reflection.Result, err error) {
	err = review.Update(w, func(tx *review.Tx) (err error) {
		result, err = reflection.Propose(tx, answer, skills.Author{})
		return err
	})
	return result, err
}

func (c *call) proposeLessons(w *workspace.Workspace, answer *reflection.Answer) error {
	result, err := proposeAnswer(w, answer)
	if err != nil {
		return err
	}
	return c.result(result, func() { c.printReflection(result) })
}

func (c *call) printReflection(r reflection.Result) {
	for _, p := range r.Proposals {
		c.printProposal(p)
		c.say("")
	}
	c.printIgnored(r.Ignored)
	for _, skip := range r.Skipped {
		c.say("Skipped %s: %s", skip.Source, skip.Reason)
		if skip.Text != "" {
			c.say("  “%s”", skip.Text)
		}
	}
	if len(r.Proposals) == 0 {
		c.say("No new rule was proposed.")
	}
	if c.Bool("dry-run") {
		c.sayDryRun()
		return
	}
	if r.Unread.Total() > 0 {
		c.say("Still unread, for the next `hone reflect`: %s.", r.Unread)
	}
	if len(r.Proposals) > 0 {
		c.say("Opened %s. Next: hone review", strutil.Plural(len(r.Proposals), "proposal"))
	}
}

func (c *call) printIgnored(rules []reflection.Ignored) {
	for _, rule := range rules {
		c.sayIn(yellow, "You had to ask in %s for what %s says, so the agent may be ignoring it:",
			strutil.Plural(rule.Sessions, "conversation"), rule.Rule)
		c.say("  “%s”", rule.Text)
	}
}
