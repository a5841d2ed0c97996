package compat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hone/internal/entry"
	"hone/internal/learnings"
	"hone/internal/legacy"
)

// valued reads flags that take one value each out of a usage line.
func valued(name, usage string, translate func(*line) ([]Step, error)) script {
	s := script{name: name, usage: usage, translate: translate, options: map[string]arity{}}
	for _, word := range strings.Fields(usage) {
		if flag := strings.TrimPrefix(word, "["); strings.HasPrefix(flag, "--") {
			s.options[flag] = arity{1, 1}
		}
	}
	return s
}

// logScripts are those of Self-Improving Agent v2.
func logScripts() []script {
	check := valued("check_memory.py", "--command COMMAND | --query TEXT [--type TYPE] [--limit N]", checkMemory)
	check.options["--type"], check.options["--verbose"] = arity{1, many}, arity{}
	generate := valued("generate_skill.py", "--name NAME [--trigger TEXT] [--desc TEXT] [--files PATH...] [--notes TEXT]", generateSkill)
	generate.options["--files"] = arity{1, many}
	return []script{
		valued("log_error.py", "--command COMMAND --error TEXT [--fix TEXT] [--priority PRIORITY]", func(l *line) ([]Step, error) {
			e := legacy.Failure(l.value("--command"), l.value("--error"), l.value("--fix"))
			if e.Priority = learnings.PriorityOf(l.value("--priority")); e.Priority == "" {
				e.Tags = l.values["--priority"] // The old script takes any word.
			}
			return log(e), l.require("--command", "--error")
		}),
		valued("log_correction.py", "--topic TOPIC --wrong TEXT --correct TEXT [--context TEXT]", func(l *line) ([]Step, error) {
			e := legacy.Correction(entry.Correction, l.value("--topic"), l.value("--wrong"), l.value("--correct"))
			e.Context = l.value("--context")
			return log(e), l.require("--topic", "--wrong", "--correct")
		}),
		valued("log_best_practice.py", "--category CATEGORY --practice TEXT [--reason TEXT] [--supersedes TEXT]", func(l *line) ([]Step, error) {
			e := legacy.Practice(l.value("--category"), l.value("--practice"), l.value("--reason"))
			if l.has("--supersedes") {
				e.Details = "Instead of: " + l.value("--supersedes")
			}
			return log(e), l.require("--category", "--practice")
		}),
		valued("log_knowledge_gap.py", "--topic TOPIC --outdated TEXT --current TEXT [--source TEXT]", func(l *line) ([]Step, error) {
			e := legacy.Correction(entry.KnowledgeGap, l.value("--topic"), l.value("--outdated"), l.value("--current"))
			e.Source = cmp.Or(l.value("--source"), e.Source)
			return log(e), l.require("--topic", "--outdated", "--current")
		}),
		check, generate,
	}
}

func checkMemory(l *line) ([]Step, error) {
	if !l.has("--query") {
		return act(CheckMemory, l.value("--command")), l.require("--command")
	}
	kinds := strings.NewReplacer("错误", "error", "纠正", "correction", "最佳实践", "best_practice", "知识盲区", "knowledge_gap", " ", ",")
	return hone("recall", []string{"limit", l.value("--limit"), "kind", kinds.Replace(l.value("--type"))}, l.value("--query")), nil
}

func generateSkill(l *line) ([]Step, error) {
	flags := []string{"description", cmp.Or(l.value("--desc"), l.value("--trigger")), "trigger", l.value("--trigger"), "note", l.value("--notes")}
	for _, file := range strings.FieldsFunc(strings.Join(l.values["--files"], ","), func(r rune) bool { return r == ',' || r == ';' }) {
		flags = append(flags, "file", strings.TrimSpace(file))
	}
	if !l.has("--files") && !l.has("--notes") {
		flags = append(flags, "note", l.value("--desc")) // A skill needs a body.
	}
	return hone("skill new", flags, l.value("--name")), l.require("--name")
}

func extractSkill() script {
	return script{
		name: "extract-skill.sh", usage: "NAME [--dry-run] [--output-dir DIR]", operands: 1, options: map[string]arity{"--dry-run": {}, "--output-dir": {1, 1}},
		translate: func(l *line) ([]Step, error) {
			if len(l.operands) == 0 {
				return nil, errors.New("the skill's name is missing")
			}
			return act(Scaffold, l.operands[0], cmp.Or(l.value("--output-dir"), "skills")), nil
		},
	}
}

func candidates() script {
	return script{
		name: "simplify_and_harden", usage: "[FILE] [--dry-run]\n\nFILE is a task summary in YAML, JSON or Markdown; the default is standard input.",
		operands: 1, options: map[string]arity{"--dry-run": {}},
		translate: func(l *line) ([]Step, error) { return act(Candidates, append(l.operands, "-")[0]), nil },
	}
}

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

func improve(l *line) ([]Step, error) {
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
