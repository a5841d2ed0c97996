package compat

import (
	"fmt"
	"slices"
	"strings"

	"hone/internal/model/entry"
)

func improverCommands() []string {
	return []string{"run", "learn", "learn-errors", "learn-recoveries", "review", "export"}
}

func onlyImproverFlags(args []string) bool {
	l, err := improver().parse(args)
	return err == nil && len(l.operands) == 0
}

// improver is the command line of self-improver.
func improver() script {
	return script{
		name: "self_improving_agent", usage: strings.Join(improverCommands(), " | ") + " [--workspace PATH] [--verbose]",
		operands: 1, options: map[string]arity{"--workspace": {1, 1}, "--verbose": {}}, translate: improve,
	}
}

func improve(l *commandLine) ([]Step, error) {
	learnFrom := func(kind entry.Kind) []Step {
		conversations := hone("ingest", []string{"host", "openclaw", "days", "2"})
		conversations[0].Optional = true // There may be none on this machine.
		steps := slices.Concat(act(ImportOwn), conversations, act(CycleSteps, "drain", "import", "propose"))
		if l.has("--verbose") || l.has("--json") {
			return append(steps, hone("list", []string{"kind", string(kind)})...)
		}
		return append(steps, hone("list", []string{"kind", string(kind), "limit", "10"})...)
	}
	switch command := append(l.operands, "")[0]; command {
	case "run":
		return slices.Concat(act(ImportOwn), hone("cycle", nil), hone("context", nil)), nil
	case "learn":
		return learnFrom(""), nil
	case "learn-errors":
		return learnFrom(entry.Error), nil
	case "learn-recoveries":
		return learnFrom(entry.Recovery), nil
	case "review":
		if l.has("--verbose") && !l.has("--json") {
			return hone("export", []string{"format", "report"}, "-"), nil
		}
		return hone("list", nil), nil
	case "export":
		return hone("export", []string{"format", "report"}, "learnings_export.md"), nil
	default:
		return nil, fmt.Errorf("the command is %.40q; give one of %s", command, strings.Join(improverCommands(), ", "))
	}
}
