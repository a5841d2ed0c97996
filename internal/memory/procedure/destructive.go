package procedure

import (
	"slices"
	"strings"

	"hone/internal/text/shell"
)

// removesLeftovers reports whether a call removes leftovers, and so may fail because there are none.
func (c *Call) removesLeftovers() bool {
	return slices.ContainsFunc(c.work, func(p shell.Call) bool {
		return among(p.Program, "rm kill pkill killall fuser") || among(p.Sub, "rm rmi reset clean delete prune") ||
			p.HasArg("prune clean")
	})
}

// isDestructive reports whether a call destroys or overrides something, as no procedure should do just in case.
func (c *Call) isDestructive() bool {
	return c.removesLeftovers() || slices.ContainsFunc(c.work, func(p shell.Call) bool {
		deletes := among(p.Program, "rmdir unlink shred truncate dropdb") ||
			slices.ContainsFunc(append(p.Operands(), p.Sub), destroys)
		forces := p.HasArg("--force -force --volumes") && !among(jobOf(p), "install add")
		return deletes || forces || slices.ContainsFunc(p.Args, dropsData)
	})
}

// destroys reports whether a subcommand or task, such as "db:reset" or "delete-stack", undoes or removes something.
func destroys(word string) bool {
	const verbs = "rm rmi reset clean delete prune purge destroy drop uninstall rollback undo down " +
		"flush flushall flushdb kill terminate"
	if strings.ContainsAny(word, "/. =") {
		return false
	}
	return word == "force-unlock" || slices.ContainsFunc(plainWords(word), func(part string) bool { return among(part, verbs) })
}

func dropsData(arg string) bool {
	verb, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(arg)), " ")
	return rest != "" && among(verb, "drop delete truncate")
}

// forcesPush reports whether a call overwrites a remote's history.
func (c *Call) forcesPush() bool {
	return slices.ContainsFunc(c.work, func(p shell.Call) bool {
		return p.Name() == "git push" && p.HasArg("-f --force --force-with-lease")
	})
}
