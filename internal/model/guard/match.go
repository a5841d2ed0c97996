package guard

import (
	"regexp"
	"slices"
	"strings"

	"hone/internal/text/shell"
)

// Result is what a check makes of a call.
type Result struct {
	// Relevant means that the call is of the kind that the rule speaks of, whether it keeps the rule or not.
	Relevant bool
	// Broken means that the call breaks the rule.
	Broken bool
	// Part is the command or the path that breaks it.
	Part string
	// Lacks lists the commands of After that should have come first.
	Lacks []string
	// Elsewhere means that the call's commands leave the project, as for an experiment in a scratch repository.
	Elsewhere bool
}

// Stops reports whether a call breaks the check. It is cheap for a call that the check does not concern.
func (c Check) Stops(p *Parsed) bool { return c.breach(p).Broken }

// Judge is Stops, with the part of the call at fault, and with whether a call that passes had a chance to fail.
func (c Check) Judge(p *Parsed) Result {
	result := c.breach(p)
	result.Relevant = result.Broken || c.concerns(p)
	result.Elsewhere = result.Relevant && p.leavesProject()
	return result
}

func (c Check) breach(p *Parsed) Result {
	for position, whole := range p.commands {
		if c.forbidsCommand(p, position) {
			return Result{Broken: true, Part: whole.text, Lacks: p.lacking(c.After, position)}
		}
	}
	file, found := c.firstForbidden(p, c.Write, p.writes, p.matchesPath)
	if !found && len(c.Commit) > 0 {
		file, found = c.firstForbidden(p, c.Commit, p.committedFiles(), p.matchesFolder)
	}
	return Result{Broken: found, Part: file}
}

func (c Check) firstForbidden(p *Parsed, patterns, files []string, matches func(pattern, file string) bool) (string, bool) {
	for _, file := range files {
		forbidden := slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, file) })
		if forbidden && !slices.ContainsFunc(c.Except, func(pattern string) bool { return p.matchesPath(pattern, file) }) {
			return file, true
		}
	}
	return "", false
}

func (c Check) forbidsCommand(p *Parsed, position int) bool {
	whole := p.commands[position]
	patterns := withoutBraces(c.Run)
	for depth, layer := range whole.layers {
		for _, pattern := range patterns {
			if !p.matchesAt(pattern, layer, position) || c.isAlternative(pattern, whole, depth) {
				continue
			}
			if c.conditionsHold(p, layer, position) && !c.excepts(p, whole, position) {
				return true
			}
		}
	}
	return false
}

// matchesAt is matchesCommand, and also knows which branch a `git push` that names none is for.
func (p *Parsed) matchesAt(pattern string, v invocation, position int) bool {
	if p.matchesCommand(pattern, v) {
		return true
	}
	pushesCurrent := v.is("git push") && (len(v.operands) < 3 || v.operands[2] == "HEAD") && !v.has("--tags --delete")
	if !pushesCurrent || !strings.HasPrefix(pattern, "git push ") || isFlag(pattern[strings.LastIndexByte(pattern, ' ')+1:]) {
		return false
	}
	remote := "origin"
	if len(v.operands) > 1 {
		remote = v.operands[1]
	}
	v.operands = []string{"push", remote, p.branchAt(position)}
	return p.matchesCommand(pattern, v)
}

// isAlternative reports whether a command matches only through the wrapper or the version of a program that
// Instead recommends: "pytest" does not forbid `uv run pytest` if that is what to use instead.
func (c Check) isAlternative(pattern string, whole command, depth int) bool {
	recommended := strings.Fields(strings.NewReplacer("`", " ", ",", " ").Replace(c.Instead))
	_, words := splitPattern(pattern)
	for i, layer := range whole.layers[:depth+1] {
		typed := layer.words[0]
		isOtherSpelling := i < depth || typed != words[0]
		if isOtherSpelling && slices.Contains(recommended, typed) {
			return true
		}
	}
	return false
}

func (c Check) excepts(p *Parsed, whole command, position int) bool {
	for _, pattern := range withoutBraces(c.Except) {
		for _, layer := range whole.layers {
			if p.matchesAt(pattern, layer, position) || (isFlag(pattern) && p.hasWords(pattern, layer)) {
				return true
			}
		}
	}
	return false
}

func (c Check) conditionsHold(p *Parsed, v invocation, position int) bool {
	has := func(item string) bool { return p.hasWords(item, v) }
	isBranch := func(pattern string) bool {
		branch := p.branchAt(position)
		return branch != "" && matchesWord(pattern, branch)
	}
	switch {
	case len(c.With) > 0 && !slices.ContainsFunc(c.With, has):
		return false
	case slices.ContainsFunc(c.Needs, has):
		return false
	case len(c.In) > 0 && !p.worksIn(c.In, v):
		return false
	case len(c.Branch) > 0 && !slices.ContainsFunc(c.Branch, isBranch):
		return false
	case len(c.After) > 0 && (p.runsOutside(v) || len(p.lacking(c.After, position)) == 0):
		return false
	}
	return c.messageIsWrong(v)
}

func (p *Parsed) worksIn(patterns []string, v invocation) bool {
	for _, name := range slices.Concat([]string{"."}, v.arguments()) {
		resolved := p.resolve(v.dir, name)
		if slices.ContainsFunc(patterns, func(pattern string) bool { return p.matchesFolder(pattern, resolved) }) {
			return true
		}
	}
	return false
}

// messageIsWrong is true as well for a check that says nothing of messages.
func (c Check) messageIsWrong(v invocation) bool {
	if c.Text == "" && c.NeedsText == "" {
		return true
	}
	text, complete := v.message()
	if c.Text != "" {
		if forbidden, err := regexp.MatchString(c.Text, text); err == nil && forbidden {
			return true
		}
	}
	present, err := regexp.MatchString(c.NeedsText, text)
	return err == nil && complete && !present
}

// lacking returns the required commands that have not succeeded since the last edit and do not stand earlier in the line.
func (p *Parsed) lacking(required []string, position int) (lacks []string) {
	if len(required) == 0 || !p.sinceEdit().edited {
		return nil
	}
	done := slices.Concat(p.sinceEdit().commands, p.commands[:position])
	for _, item := range required {
		if !p.runsAny(strings.Split(item, alternativeSeparator), done) {
			lacks = append(lacks, item)
		}
	}
	return lacks
}

func (p *Parsed) runsAny(patterns []string, commands []command) bool {
	patterns = withoutBraces(patterns)
	for _, c := range commands {
		for _, layer := range c.layers {
			if slices.ContainsFunc(patterns, func(pattern string) bool { return p.matchesCommand(pattern, layer) }) {
				return true
			}
		}
	}
	return false
}

// concerns reports whether a call uses a command that the check names, in any form, or its alternative.
func (c Check) concerns(p *Parsed) bool {
	var kinds []string
	for _, pattern := range withoutBraces(c.Run) {
		if _, words := splitPattern(pattern); len(words) > 0 {
			named := newInvocation(words)
			subcommands := named.operands[:min(named.subcommands, len(named.operands))]
			kinds = append(kinds, strings.Join(slices.Concat([]string{named.program}, subcommands), " "), pattern)
		}
	}
	if len(c.Commit) > 0 {
		kinds = append(kinds, "git add", "git commit")
	}
	if alternative := strings.Trim(c.Instead, "`"); shell.LooksLikeCommand(alternative) || shell.IsKnownProgram(alternative) {
		kinds = append(kinds, alternative)
	}
	return p.runsAny(kinds, p.commands) || (len(c.Write) > 0 && p.Edits())
}
