package compat

import (
	"cmp"
	"errors"
)

func extractSkill() script {
	return script{
		name:     "extract-skill.sh",
		usage:    "NAME [--dry-run] [--output-dir DIR]",
		operands: 1,
		options:  map[string]arity{"--dry-run": {}, "--output-dir": {1, 1}},
		translate: func(l *commandLine) ([]Step, error) {
			if len(l.operands) == 0 {
				return nil, errors.New("the skill's name is missing")
			}
			return act(Scaffold, l.operands[0], cmp.Or(l.value("--output-dir"), "skills")), nil
		},
	}
}

func candidates() script {
	return script{
		name:      "simplify_and_harden",
		usage:     "[FILE] [--dry-run]\n\nFILE is a task summary in YAML, JSON or Markdown; the default is standard input.",
		operands:  1,
		options:   map[string]arity{"--dry-run": {}},
		translate: func(l *commandLine) ([]Step, error) { return act(Candidates, append(l.operands, "-")[0]), nil },
	}
}
