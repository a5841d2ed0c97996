package guard

import (
	"cmp"
	"slices"
	"strings"

	"hone/internal/text/shell"
)

// Call is a tool call to judge, with what the caller knows of its surroundings.
// Whatever is left empty is unknown, and nothing is stopped on a guess.
type Call struct {
	// Command is the line given to a shell tool.
	Command string
	// Writes are the files that an edit tool is to change. A file that is only read does not belong here.
	Writes []string
	// Dir is the folder that the call runs in. It defaults to Root.
	Dir string
	// Root is the folder that a check's paths start from: the top of the project.
	Root string
	// Home is what ~ stands for.
	Home string
	// Repository reports the state of the repository at a folder. It is called only when a check needs it.
	Repository func(dir string) Repository
	// SinceEdit returns the command lines that succeeded since the session's last edit, and whether there was an
	// edit at all. It is called only when a check needs it.
	SinceEdit func() (succeeded []string, edited bool)
}

// Repository is the state of a git work tree. Paths are absolute, or relative to Call.Root.
type Repository struct {
	Branch    string
	Staged    []string
	Modified  []string
	Untracked []string
}

// Parsed is a call that is ready to be judged by any number of checks. It is not safe for concurrent use.
type Parsed struct {
	call     Call
	commands []command
	// writes holds the files that the call changes, from the root.
	writes       []string
	repositories map[string]Repository
	history      *history
}

// history holds what succeeded since the last edit.
type history struct {
	edited   bool
	commands []command
}

// command is one simple command. Each layer wraps the next, as in `sudo npx tsc`.
type command struct {
	layers []invocation
	// text is the command without its quotes, to show to a person.
	text string
}

// Parse reads a call once.
func Parse(call Call) *Parsed {
	call.Root = slashed(call.Root)
	call.Home = slashed(call.Home)
	call.Dir = cmp.Or(slashed(call.Dir), call.Root)
	p := &Parsed{call: call}
	for _, file := range call.Writes {
		p.writes = append(p.writes, p.resolve("", slashed(file)))
	}
	for _, found := range shell.Commands(call.Command) {
		for _, file := range found.Outputs {
			p.addWrite(found.Dir, file)
		}
		if len(found.Layers) == 0 {
			continue
		}
		parsed := newCommand(found)
		p.commands = append(p.commands, parsed)
		innermost := parsed.innermost()
		for _, file := range innermost.writtenFiles() {
			p.addWrite(innermost.dir, file)
		}
	}
	return p
}

// Written returns the files that the call changes: from the root if they are in the project, else in full.
func (p *Parsed) Written() []string { return p.writes }

// Programs returns the programs that the call runs, wrappers included.
func (p *Parsed) Programs() (programs []string) {
	for _, c := range p.commands {
		for _, layer := range c.layers {
			programs = append(programs, shell.ProgramName(layer.words[0]))
		}
	}
	return programs
}

// Edits reports whether the call changes a file of the project. Callers use it to find a session's last edit.
func (p *Parsed) Edits() bool {
	return slices.ContainsFunc(p.writes, func(file string) bool { return !p.isOutside(file) })
}

func (p *Parsed) addWrite(dir, file string) {
	isGitsLock := strings.Contains(file, ".git/") && strings.HasSuffix(file, ".lock") // No rule about lock files means these.
	if file != "" && !strings.HasPrefix(file, "/dev/") && !isGitsLock {
		p.writes = append(p.writes, p.resolve(dir, file))
	}
}

func newCommand(found shell.Command) command {
	parsed := command{text: shell.Join(found.Layers[0])}
	for _, words := range found.Layers {
		layer := newInvocation(words)
		layer.variables = found.Variables
		layer.input = found.Input
		layer.dir = shell.JoinPath(found.Dir, layer.dir)
		parsed.layers = append(parsed.layers, layer)
	}
	return parsed
}

func (c command) innermost() invocation { return c.layers[len(c.layers)-1] }

func (p *Parsed) repository(dir string) Repository {
	if p.call.Repository == nil {
		return Repository{}
	}
	state, known := p.repositories[dir]
	if !known {
		state = p.call.Repository(p.absolute(dir, "."))
		if p.repositories == nil {
			p.repositories = map[string]Repository{}
		}
		p.repositories[dir] = state
	}
	return state
}

func (p *Parsed) sinceEdit() *history {
	if p.history != nil {
		return p.history
	}
	p.history = &history{}
	if p.call.SinceEdit == nil {
		return p.history
	}
	var lines []string
	lines, p.history.edited = p.call.SinceEdit()
	for _, line := range lines {
		p.history.commands = append(p.history.commands, Parse(Call{Command: line}).commands...)
	}
	return p.history
}

// branchAt returns the branch that is checked out when the line reaches a command, or "".
func (p *Parsed) branchAt(position int) string {
	for _, earlier := range slices.Backward(p.commands[:position]) {
		git := earlier.innermost()
		if !git.is("git checkout") && !git.is("git switch") {
			continue
		}
		if created := git.values("-b -B -c -C"); len(created) > 0 {
			return created[0]
		}
		if len(git.operands) == 2 && !git.afterDashes {
			return git.operands[1]
		}
	}
	return p.repository(p.commands[position].innermost().dir).Branch
}
