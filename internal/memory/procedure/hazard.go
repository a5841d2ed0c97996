package procedure

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/shell"
)

// Hazard is why a step should not be taken unasked.
type Hazard string

// The hazards, each worded to follow "step 3".
const (
	Deletes  Hazard = "deletes or overwrites something"
	Deploys  Hazard = "deploys or publishes"
	Bypasses Hazard = "skips a safeguard"
)

// namesTag matches an argument of `git push` that sends a tag, which often starts a release.
var namesTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\btags?\b|version|\d\.\d|\bv?X\.Y`) })

// Hazard says what a step does that is hard to undo, or "". It errs towards a warning.
func (s Step) Hazard() Hazard {
	commands := []string{s.Command}
	for _, quoted := range codeSpan().FindAllStringSubmatch(s.Says, -1) {
		commands = append(commands, quoted[1])
	}
	for _, command := range commands {
		// A placeholder would read as a redirection.
		if hazard := hazardOf(strings.NewReplacer("<", "", ">", "").Replace(withoutMessage(command))); hazard != "" {
			return hazard
		}
	}
	verb, _, _ := strings.Cut(strings.ToLower(s.Says), " ")
	switch {
	case among(verb, "delete remove drop wipe purge") || strings.HasPrefix(verb, "删除"):
		return Deletes
	case among(requestedVerb(s.Says), "deploy redeploy release publish ship"):
		return Deploys
	case among(verb, "skip bypass disable force-push"):
		return Bypasses
	}
	return ""
}

func hazardOf(command string) Hazard {
	if shell.Bypasses(command) || (strings.HasPrefix(command, "--") && shell.Bypasses("program "+command)) {
		return Bypasses
	}
	for _, call := range withWrapped(programs(command)) {
		line := shell.Join(slices.Concat(strings.Fields(call.Name()), call.Args))
		asCall := Call{work: []shell.Call{call}}
		hasDeleteFlag := slices.ContainsFunc(call.Args, func(arg string) bool { return strings.HasPrefix(arg, "--delete") || arg == "-delete" })
		switch {
		case shell.Bypasses(line):
			return Bypasses
		case shell.Destroys(line), asCall.isDestructive(), hasDeleteFlag, call.HasArg("DELETE -XDELETE"):
			return Deletes
		case deploys(call):
			return Deploys
		}
	}
	return ""
}

// withWrapped adds what each call would run if its program were a wrapper that hone does not know.
func withWrapped(calls []shell.Call) []shell.Call {
	all := slices.Clone(calls)
	for _, call := range calls {
		if call.Sub == "" && !call.Routine() && len(call.Args) > 1 {
			all = append(all, programs(shell.Join(call.Args))...)
		}
	}
	return all
}

func deploys(c shell.Call) bool {
	const jobs = "deploy redeploy publish release upload"
	if c.Routine() || asksOnly(c) || c.HasArg("--dry-run") {
		return false
	}
	operands := c.Operands()
	words := append([]string{c.Sub}, operands[:min(len(operands), 2)]...)
	does := func(verbs string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return among(word, verbs) })
	}
	switch {
	case c.Program == "git":
		return c.Sub == "push" && slices.ContainsFunc(c.Args, namesTag().MatchString)
	case among(c.Program, "kubectl helm terraform tofu pulumi docker podman systemctl pm2 supervisorctl"):
		return does("apply set patch scale rollout install upgrade up push restart reload deploy")
	case among(c.Program, "scp rsync"):
		return len(operands) > 0 && strings.Contains(operands[len(operands)-1], ":")
	}
	namesJob := slices.ContainsFunc(plainWords(jobOf(c)), func(word string) bool { return among(word, jobs) })
	return namesJob || does(jobs) || among(c.Program, "ansible-playbook vercel goreleaser")
}
