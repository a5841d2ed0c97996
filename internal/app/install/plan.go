// Package install connects hone to an agent's host, and takes it out again.
// It works the whole change out first, so that what is shown is what is done.
package install

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/skilldoc"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/shell"
	"hone/templates"
)

// Request says what to install or remove.
type Request struct {
	Host   string
	Remove bool
	// Dir names the workspace. Empty means the usual one for the host.
	Dir string
	// Nightly says what runs the cycle. Empty leaves that as it is.
	Nightly Scheduler
	// SwitchOff names overlaps.
	SwitchOff []Feature
	// ReadsHistory means that the caller goes on to read past conversations, so the user need not be told to.
	ReadsHistory bool
}

// Step is one thing that a plan does.
type Step struct {
	Action  string `json:"action"` // create, edit, remove, link, rename or run
	Path    string `json:"path"`
	Summary string `json:"summary"`
	Diff    string `json:"diff,omitempty"`

	apply func() error
}

// Plan is everything that an install or an uninstall does, and what it leaves to the user.
type Plan struct {
	Host      string    `json:"host"`
	Workspace string    `json:"workspace"`
	Binary    string    `json:"binary"`
	Steps     []Step    `json:"steps"`
	Overlaps  []Overlap `json:"overlaps"`
	Nightly   Scheduler `json:"nightly"`
	Notes     []string  `json:"notes"`
	Todo      []string  `json:"todo"`
	Applied   bool      `json:"applied"`

	agent   *host.Profile
	request Request
	options workspace.Options
	drafts  []*draft
	// home is the host's own folder.
	home     string
	receipts *receipts
	receipt  *receipt
}

// Prepare works a request out, and writes nothing.
func Prepare(request Request, options workspace.Options) (p *Plan, err error) {
	p = &Plan{Host: request.Host, Steps: []Step{}, Overlaps: []Overlap{}, Notes: []string{}, Todo: []string{}, request: request, options: options}
	if _, err := os.UserHomeDir(); err != nil {
		return nil, problem.Failed("cannot find your home folder: %w", err).Next("set HOME")
	}
	if p.Binary, err = binaryPath(); err != nil {
		return nil, err
	}
	if p.agent, err = known.Host(request.Host); err != nil {
		return nil, err
	}
	planHost := p.codingAgent
	if p.agent.IsChat() {
		planHost = p.openClaw
	}
	if p.home, err = filepath.Abs(p.agent.Home()); err != nil {
		return nil, err
	}
	if err := p.readReceipts(); err != nil {
		return nil, err
	}
	if err := planHost(); err != nil {
		return nil, err
	}
	p.addDrafts()
	if err := p.schedule(); err != nil {
		return nil, err
	}
	p.advise()
	return p, nil
}

// addDrafts orders the files so that a host's settings never name a plugin that is not there.
func (p *Plan) addDrafts() {
	for _, own := range []bool{!p.request.Remove, p.request.Remove} {
		for _, d := range p.drafts {
			if d.own == own && d.changed() {
				p.Steps = append(p.Steps, d.step())
			}
		}
	}
}

func (p *Plan) advise() {
	if p.request.Remove {
		if p.Workspace != "" {
			p.note("The workspace %s stays, with everything that was learned.", p.Workspace)
		}
		return
	}
	if !fsutil.Exists(p.home) {
		p.note("%s does not exist yet, so %s may not be installed for this user.", p.home, p.Host)
	}
	if strings.Contains(p.Binary, "go-build") {
		p.todo("%s is a temporary build: put hone in a lasting place, and install again from there.", p.Binary)
	}
	if len(p.Steps) > 0 && !p.request.ReadsHistory && p.agent.History != nil {
		p.todo("To learn from past conversations, run: hone ingest --host %s", p.Host)
	}
}

// Apply carries the plan out. If it is interrupted, the same command finishes it.
func (p *Plan) Apply() error {
	for _, d := range p.drafts {
		if err := d.checkUnchanged(); err != nil {
			return err
		}
	}
	// What undoes a step is on disk before the step, and stays until it has been used.
	if !p.request.Remove {
		if err := p.receipts.save(); err != nil {
			return err
		}
	}
	for _, step := range p.Steps {
		if err := step.apply(); err != nil {
			return fmt.Errorf("%s: %w", step.Path, err)
		}
	}
	if p.request.Remove {
		p.receipts.Installs = slices.DeleteFunc(p.receipts.Installs, func(r *receipt) bool { return r == p.receipt })
	}
	if p.Nightly == NoScheduler {
		p.receipts.Nightly = ""
		p.receipts.NightlyBinary = ""
		p.receipts.NightlySince = time.Time{}
	} else if !p.request.Remove {
		if p.receipts.Nightly == "" {
			p.receipts.NightlySince = p.options.Now
		}
		p.receipts.Nightly = p.Nightly
		p.receipts.NightlyBinary = p.Binary
	}
	p.Applied = true
	return p.receipts.save()
}

func (p *Plan) do(action, path, summary string, apply func() error) {
	p.Steps = append(p.Steps, Step{Action: action, Path: path, Summary: summary, apply: apply})
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *Plan) todo(format string, args ...any) {
	p.Todo = append(p.Todo, fmt.Sprintf(format, args...))
}

func (p *Plan) provideSkill(skillsDir, where string) error {
	filler := strings.NewReplacer("{{hone}}", shell.Path(p.Binary), "{{where}}", where)
	references, _ := fs.Glob(templates.Skill, "skill/references/*") // The pattern is valid.
	// SKILL.md comes last, so that an uninstall finds its folder empty.
	for _, name := range append(references, "skill/"+skilldoc.FileName) {
		text, err := templates.Skill.ReadFile(name)
		if err != nil {
			return err
		}
		purpose := "a reference file of the skill"
		if !slices.Contains(references, name) {
			purpose = "the skill that teaches the agent to use hone"
		}
		place := filepath.Join(skillsDir, skilldoc.OwnName, filepath.FromSlash(strings.TrimPrefix(name, "skill/")))
		if err := p.provide(place, purpose, []byte(filler.Replace(string(text)))); err != nil {
			return err
		}
	}
	return nil
}

// binaryPath prefers the name on PATH, which a package manager keeps while it moves the file behind it.
func binaryPath() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", problem.Failed("cannot find hone's own path: %w", err).Next("run it by its full path")
	}
	if found, err := exec.LookPath("hone"); err == nil && fsutil.SameFile(found, running) {
		return filepath.Abs(found)
	}
	return running, nil
}
