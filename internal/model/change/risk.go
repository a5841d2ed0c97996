package change

import (
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/shell"
	"hone/internal/text/strutil"
)

// risk is how much harm a proposal would do if it were wrong. A rule is graded by what it has the agent run
// and by the text that it touches, whoever worded it.
func (p *Proposal) risk() Level {
	quotesOutput := p.Origin == entry.FromTool && (!p.IsRule() || strings.Contains(p.Text, "://"))
	if len(p.Warnings) > 0 || quotesOutput {
		return High
	}
	if !p.IsRule() {
		steers := slices.ContainsFunc(p.Items, func(item Item) bool { return !holdsNotes(item.File()) })
		if holdsNotes(p.Target) && p.onlyAdds() && !steers {
			return Low
		}
		return Medium
	}
	commands := recommendedCommands(p.Text)
	switch {
	case slices.ContainsFunc(commands, isDangerous):
		return High
	case slices.ContainsFunc(commands, hasLastingEffect), !p.onlyAdds(), p.Target == Soul:
		return Medium
	}
	return Low
}

// recommendedCommands lists the code spans and the commands in plain words of a rule, less those that it advises against.
func recommendedCommands(rule string) (commands []string) {
	for _, mention := range shell.Mentions(rule) {
		if !mention.Rejected {
			commands = append(commands, mention.Name()+" "+shell.Join(mention.Args))
		}
	}
	// A mention has lost the wrappers and variables of its command.
	parts := strings.Split(rule, "`")
	for i := 1; i < len(parts); i += 2 {
		if !shell.AdvisesAgainst(parts[i-1]) {
			commands = append(commands, parts[i])
		}
	}
	return commands
}

func isDangerous(command string) bool {
	return shell.Bypasses(command) || shell.Destroys(command) || strings.HasPrefix(command, "sudo ")
}

// hasLastingEffect reports whether a command installs something, rewrites history or reaches another machine.
func hasLastingEffect(command string) bool {
	const (
		programs = "rm mv chmod chown kill curl wget ssh scp rsync"
		actions  = "install uninstall upgrade push pull merge rebase publish release deploy apply migrate"
	)
	return slices.ContainsFunc(shell.Calls(command), func(c shell.Call) bool {
		addsPackage := c.Sub == "add" && c.Program != "git"
		return strutil.HasWord(programs, c.Program) || strutil.HasWord(actions, c.Sub) || c.HasArg(actions) || addsPackage
	})
}
