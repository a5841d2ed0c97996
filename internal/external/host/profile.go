// Package host says what hone must know about an agent program. Each host has a package
// below this one that fills in a Profile, and a line in the table of package known.
package host

import (
	"cmp"
	"database/sql"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"hone/internal/external/hookio"
	"hone/internal/external/transcript"
)

// Profile describes one agent program.
type Profile struct {
	// Name is what users type, and Title what messages say.
	Name, Title string
	// Home returns the folder with the user's settings, and HomeVar is the variable that moves its conversations.
	Home    func() string
	HomeVar string
	// Program is the command that starts it.
	Program string

	// OwnWorkspace is set for a chat agent, which lives in one workspace wherever its commands run.
	// hone installs into such a host as a plugin. Every other host is a coding agent, and has Setup.
	OwnWorkspace func() string
	Setup        *Setup

	// Loads lists the guidance files that it reads in a workspace.
	Loads []string
	// PrefersClaudeFile means that a CLAUDE.md at the top of a project hides every AGENTS.md in it.
	PrefersClaudeFile bool
	// ProjectFiles returns globs for the instruction files that it loads in a project's folder.
	ProjectFiles func(exists func(name string) bool) []string
	// ProjectImports means that a word such as @docs/style.md in those files loads another file of the project.
	ProjectImports bool
	// ProjectBytes, if set, returns how many bytes it loads of those files together, from the project's top folder down.
	ProjectBytes func(home string) int
	// LoadedPart says how many characters it still loads at each end of a file that is over the limit.
	LoadedPart func(file string, limit int) (head, tail int)
	// ProjectSkills is the folder of a project in which it finds skills.
	ProjectSkills string

	// History lists the folders and files that hold conversations. They need not exist.
	// It is nil for a host whose conversations hone cannot read.
	History func(home string) []string
	// OwnsLine reports whether a line of that shape is from one of its transcripts.
	OwnsLine func(transcript.Shape) bool
	ReadLine transcript.LineReader
	// PrepareReader, if set, tells a reader what the files beside a transcript say of its session.
	PrepareReader func(r *transcript.Reader, path string)

	// Database is set for a host that keeps conversations in SQLite. ReadLine reads its rows.
	Database *Database

	// ReadEvent reads the payload of a hook, and Answer lays the reply out as a JSON value.
	ReadEvent func(io.Reader) (hookio.Event, error)
	Answer    func(hookio.Event, hookio.Answer) any
	// LateExit, if set, finds a call's exit status in the transcript after its hook has run.
	LateExit func(transcript, call string) (exit int, found bool)

	// CatchUp, if set, lists the files that hold the conversation whose transcript a hook names. hone reads them
	// for what the hooks missed, so set it only if a call has the same id in a hook and in the transcript, or is Unnamed.
	CatchUp func(transcript string) []string
	// SessionVars name the variables in which it gives the agent's commands the id that its hooks get as the session.
	SessionVars []string
	// SandboxHint is the next step for an agent's command that may not write to the workspace.
	SandboxHint string

	// OneShot is how to ask the host's model one question, as a preset of model.command.
	OneShot OneShot
}

// Database describes a host's SQLite file of conversations.
type Database struct {
	// FileName is its usual name, and Table a table by which it is recognised.
	FileName, Table string
	Open            func(*sql.DB) (transcript.Store, error)
}

// OneShot is a command that puts one prompt to a model, with no tools, hooks or saved session.
type OneShot struct {
	// Command returns the program and its arguments, given the host's home.
	Command func(home string) []string
	// ArgumentBytes is the most that a prompt may hold, for a program that takes it as its last argument.
	// It is zero for one that reads standard input.
	ArgumentBytes int
	// Env is added to the program's environment.
	Env []string
	// Files are written into the empty folder in which it runs, by their paths there.
	Files map[string]string
}

// IsChat reports whether the host is a chat agent with a workspace of its own.
func (p *Profile) IsChat() bool { return p.OwnWorkspace != nil }

// IsPresent reports whether the host is on this machine: it has a home folder, or its program is on the PATH.
func (p *Profile) IsPresent() bool {
	if info, err := os.Stat(p.Home()); err == nil && info.IsDir() {
		return true
	}
	_, err := exec.LookPath(p.Program)
	return err == nil
}

// HomeFolder returns the folder that a variable names, or else one in the user's home.
func HomeFolder(variable, usual string) string {
	home, _ := os.UserHomeDir()
	dir := cmp.Or(os.Getenv(variable), filepath.Join(home, usual))
	absolute, _ := filepath.Abs(dir)
	return cmp.Or(absolute, dir)
}

// HeadOnly is the LoadedPart of a host that cuts off the end of a long file.
func HeadOnly(_ string, limit int) (head, tail int) { return limit, 0 }

// OnlyTranscript is the CatchUp of a host that keeps a whole conversation in one file.
func OnlyTranscript(transcript string) []string { return []string{transcript} }

// FirstOf is the ProjectFiles of a host that loads only the first of some files that exists.
func FirstOf(names ...string) func(exists func(string) bool) []string {
	return func(exists func(string) bool) []string {
		return []string{names[max(slices.IndexFunc(names, exists), 0)]}
	}
}
