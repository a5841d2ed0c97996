// Package cli is the command line. It parses and prints; the product's rules live elsewhere.
package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"hone/internal/external/host/known"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// command is one command, or a group of them.
type command struct {
	name, summary string
	aliases       []string
	// args names the arguments, as in "ID [NOTE]" or "PATH...", and so fixes how many there may be.
	args, example string
	flags         []cli.Flag
	run           func(*call) error
	subcommands   []command
	// raw leaves everything from the first argument on as it is, flags included: it belongs to another program.
	raw bool
}

type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"Set up", slices.Concat(setupCommands(), installCommands())},
		{"Capture", slices.Concat(captureCommands(), runCommands(), hookCommands(), mcpCommands())},
		{"Entries", append(entryCommands(), claimCommand())},
		{"Review", slices.Concat(reviewCommands(), uiCommands())},
		{"History", historyCommands()},
		{"Loop", slices.Concat([]command{reflectCommand(), auditCommand(), guardCommand()}, loopCommands(), reportCommands())},
		{"Recall", append(recallCommands(), checkCommand(), graphCommand())},
		{"Memory", slices.Concat(journalCommands(), dreamCommands(), prefCommands(), skillCommands())},
		{"Moving", slices.Concat(syncCommands(), []command{importCommand()}, compatCommands())},
	}
}

// Run runs one command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	if callsHook(args) {
		defer func() { code = 0 }()
	}
	defer func() {
		// Go's own exit code for a panic is 2, which here means wrong usage.
		if failure := recover(); failure != nil {
			fmt.Fprintf(stderr, "hone: internal error: %v\nnext: please report it, with this trace:\n%s", failure, debug.Stack())
			code = int(problem.Failure)
		}
	}()
	app := &cli.App{
		Name: "hone", Usage: "turn an agent's mistakes into reviewed commits, and revert the ones that fail",
		Writer: stdout, ErrWriter: stderr, Reader: stdin, Flags: commonFlags(), HideVersion: true,
		DisableSliceFlagSeparator: true, ExitErrHandler: func(*cli.Context, error) {},
	}
	grouped := groups()
	all := allCommands(grouped)
	if len(args) == 0 {
		args = []string{"status"}
		app.Metadata = map[string]any{calledAlone: true}
	}
	if args[0] == completeVerb {
		return complete(all, args[1:], stdout)
	}
	ordered, err := flagsFirst(all, args)
	if err == nil && ordered[0] == "--help" {
		printHelp(stdout, grouped)
		return 0
	}
	if err == nil {
		// Only the command that was named is built, since every call pays for it.
		named := slices.IndexFunc(all, func(c command) bool { return c.isCalled(ordered[0]) })
		app.Commands = []*cli.Command{all[named].build()}
		err = app.Run(append([]string{"hone"}, ordered...))
	}
	if err == nil {
		return 0
	}
	if status, passed := errors.AsType[exitStatus](err); passed {
		return int(status)
	}
	fmt.Fprintf(stderr, "hone: %s\nnext: %s\n", sanitize.Terminal(err.Error()), sanitize.Terminal(nextStep(err)))
	return int(problem.ClassOf(err))
}

// calledAlone marks, in the app's metadata, a call of hone with no arguments.
const calledAlone = "alone"

func allCommands(grouped []group) (all []command) {
	for _, g := range grouped {
		all = append(all, g.commands...)
	}
	return all
}

func nextStep(err error) string {
	isDenied := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	agent, _ := known.Running()
	switch hint := problem.HintOf(err); {
	case isDenied && agent != nil && agent.SandboxHint != "":
		return agent.SandboxHint
	case hint != "":
		return hint
	case errors.Is(err, syscall.ENOSPC):
		return "free some disk space and run it again; nothing was lost"
	case isDenied:
		return "give yourself access to that path and run it again; nothing was lost"
	}
	return "run `hone doctor`"
}

func (c command) build() *cli.Command {
	built := &cli.Command{
		Name: c.name, Aliases: c.aliases, Usage: c.summary, ArgsUsage: c.args,
		Flags: slices.Concat(c.flags, commonFlags()), HideHelpCommand: true,
		OnUsageError: func(ctx *cli.Context, err error, _ bool) error {
			return problem.Usage("%w", err).Next("see `%s --help`", ctx.Command.HelpName)
		},
		Action: func(ctx *cli.Context) error {
			if err := c.checkArgs(ctx); err != nil {
				return err
			}
			return c.invoke(ctx)
		},
	}
	if c.example != "" {
		built.Description = "Example: hone " + c.example
	}
	for _, sub := range c.subcommands {
		built.Subcommands = append(built.Subcommands, sub.build())
	}
	return built
}

func (c command) checkArgs(ctx *cli.Context) error {
	names := strings.Fields(c.args)
	required := 0
	for _, name := range names {
		if name[0] != '[' {
			required++
		}
	}
	usage := strings.TrimSpace(ctx.Command.HelpName + " " + c.args)
	switch given := ctx.NArg(); {
	case c.run == nil:
		return problem.Usage("%s needs a subcommand", ctx.Command.HelpName).Next("see `%s --help`", ctx.Command.HelpName)
	case given < required:
		return problem.Usage("%s is missing", strings.TrimSuffix(names[given], "...")).Next("usage: %s", usage)
	case given > len(names) && !strings.Contains(c.args, "..."):
		return problem.Usage("unexpected argument %.40q", ctx.Args().Get(len(names))).Next("usage: %s (quote text that has spaces)", usage)
	}
	return nil
}
