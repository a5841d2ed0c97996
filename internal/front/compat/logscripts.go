package compat

import (
	"cmp"
	"strings"

	"hone/internal/external/learnings"
	"hone/internal/external/legacy"
	"hone/internal/model/entry"
)

// logScripts are those of Self-Improving Agent v2.
func logScripts() []script {
	check := scriptFromUsage("check_memory.py", "--command COMMAND | --query TEXT [--type TYPE] [--limit N]", checkMemory)
	check.options["--type"] = arity{1, many}
	check.options["--verbose"] = arity{}
	generate := scriptFromUsage("generate_skill.py",
		"--name NAME [--trigger TEXT] [--desc TEXT] [--files PATH...] [--notes TEXT]", generateSkill)
	generate.options["--files"] = arity{1, many}
	return []script{
		scriptFromUsage("log_error.py", "--command COMMAND --error TEXT [--fix TEXT] [--priority PRIORITY]",
			func(l *commandLine) ([]Step, error) {
				e := legacy.Failure(l.value("--command"), l.value("--error"), l.value("--fix"))
				if e.Priority = learnings.PriorityOf(l.value("--priority")); e.Priority == "" {
					e.Tags = l.values["--priority"] // The old script takes any word.
				}
				return log(e), l.require("--command", "--error")
			}),
		scriptFromUsage("log_correction.py", "--topic TOPIC --wrong TEXT --correct TEXT [--context TEXT]",
			func(l *commandLine) ([]Step, error) {
				e := legacy.Correction(entry.Correction, l.value("--topic"), l.value("--wrong"), l.value("--correct"))
				e.Context = l.value("--context")
				return log(e), l.require("--topic", "--wrong", "--correct")
			}),
		scriptFromUsage("log_best_practice.py", "--category CATEGORY --practice TEXT [--reason TEXT] [--supersedes TEXT]",
			func(l *commandLine) ([]Step, error) {
				e := legacy.Practice(l.value("--category"), l.value("--practice"), l.value("--reason"))
				if l.has("--supersedes") {
					e.Details = "Instead of: " + l.value("--supersedes")
				}
				return log(e), l.require("--category", "--practice")
			}),
		scriptFromUsage("log_knowledge_gap.py", "--topic TOPIC --outdated TEXT --current TEXT [--source TEXT]",
			func(l *commandLine) ([]Step, error) {
				e := legacy.Correction(entry.KnowledgeGap, l.value("--topic"), l.value("--outdated"), l.value("--current"))
				e.Source = cmp.Or(l.value("--source"), e.Source)
				return log(e), l.require("--topic", "--outdated", "--current")
			}),
		check, generate,
	}
}

// scriptFromUsage makes a script whose flags, one value each, are those in its usage line.
func scriptFromUsage(name, usage string, translate func(*commandLine) ([]Step, error)) script {
	s := script{name: name, usage: usage, translate: translate, options: map[string]arity{}}
	for _, word := range strings.Fields(usage) {
		if flag := strings.TrimPrefix(word, "["); strings.HasPrefix(flag, "--") {
			s.options[flag] = arity{1, 1}
		}
	}
	return s
}

func checkMemory(l *commandLine) ([]Step, error) {
	if !l.has("--query") {
		return act(CheckMemory, l.value("--command")), l.require("--command")
	}
	kinds := strings.NewReplacer("错误", "error", "纠正", "correction", "最佳实践", "best_practice", "知识盲区", "knowledge_gap", " ", ",")
	return hone("recall", []string{"limit", l.value("--limit"), "kind", kinds.Replace(l.value("--type"))}, l.value("--query")), nil
}

func generateSkill(l *commandLine) ([]Step, error) {
	flags := []string{
		"description", cmp.Or(l.value("--desc"), l.value("--trigger")), "trigger", l.value("--trigger"), "note", l.value("--notes"),
	}
	for _, file := range strings.FieldsFunc(strings.Join(l.values["--files"], ","), func(r rune) bool {
		return r == ',' || r == ';'
	}) {
		flags = append(flags, "file", strings.TrimSpace(file))
	}
	if !l.has("--files") && !l.has("--notes") {
		flags = append(flags, "note", l.value("--desc")) // A skill needs a body.
	}
	return hone("skill new", flags, l.value("--name")), l.require("--name")
}
