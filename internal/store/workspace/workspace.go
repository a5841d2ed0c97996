// Package workspace opens a folder that hone manages, and is how use cases reach its ledger.
package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/model/config"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/future"
	"hone/internal/store/gitrepo"
	"hone/internal/store/guidance"
	"hone/internal/store/index"
	"hone/internal/store/ledger"
	"hone/internal/store/projects"
	"hone/internal/store/turns"
	"hone/internal/text/secret"
)

// Options are what the process knows from outside.
type Options struct {
	Now time.Time
	// Wait bounds each wait for a lock; zero is the default.
	Wait time.Duration
	// Warn tells the user of something that does not stop the command.
	Warn func(message string)
	// FetchesLedger marks a command that brings the ledger, so that its dry run needs none.
	FetchesLedger bool
}

// Workspace is an open workspace.
type Workspace struct {
	Options
	Dir    string
	Config config.Config
	// Host is the agent that the settings name.
	Host    *host.Profile
	Secrets *secret.Scanner
	Repo    *gitrepo.Repo
	Ledger  *ledger.Ledger
	Index   *index.Index
	Editor  *guidance.Editor
	Turns   *turns.Store
	// Projects names the projects that evidence comes from.
	Projects *projects.Registry
	// CachePrefix keeps apart what the index caches about another repository; see InRepositoryOf.
	CachePrefix string

	locked, dryRun bool
	identity       func() gitrepo.Person
	onClose        []func()
	repositories   map[string]*Workspace
	lastLocal      atomic.Pointer[parsedLocal]
}

// New opens dir with given settings, whether or not it has a ledger yet.
func New(dir string, repo *gitrepo.Repo, settings config.Config, options Options) (*Workspace, error) {
	if err := repo.CheckFormat(); err != nil {
		return nil, err
	}
	if !gitrepo.ValidBranch(settings.Ledger) || !strings.HasPrefix(settings.Ledger, config.Default().Ledger) {
		return nil, problem.Failed("%s: ledger: %q is not a ledger branch", config.Path, settings.Ledger).
			Next("it is hone/ledger or hone/ledger-NAME; see `git branch --all`")
	}
	secrets, err := secret.New(settings.SecretPatterns, settings.SecretExceptions)
	if err != nil {
		return nil, problem.Failed("%s: secrets: %w", config.Path, err).Next("mend the expression")
	}
	profile, err := known.Configured(settings.Host)
	if err != nil {
		return nil, problem.Failed("%s: %w", config.Path, err).Next("mend that line")
	}
	repo.Wait = cmp.Or(options.Wait, repo.Wait)
	w := &Workspace{Options: options, Dir: dir, Config: settings, Host: profile, Secrets: secrets, Repo: repo}
	w.Ledger = &ledger.Ledger{Repo: repo, Branch: settings.Ledger}
	w.Index = index.New(filepath.Join(repo.PrivateDir(), "index", w.Ledger.FileName()+".sqlite"), w.Ledger, w.Lock)
	w.Turns = turns.New(filepath.Join(repo.PrivateDir(), "turns", w.Ledger.FileName()+".jsonl"), w.Lock, w.Index.ForgottenEvents)
	w.Projects = projects.NewRegistry(filepath.Join(repo.PrivateDir(), "projects", w.Ledger.FileName()+".json"), func(message string) { w.Warn(message) })
	w.Editor = &guidance.Editor{Repo: repo, Dir: dir, Config: &w.Config, Host: profile, Secrets: secrets}
	w.Editor.FindAgents = w.codingAgents
	w.Editor.IsUserLevel = w.IsPersonalDir
	return w, nil
}

// Close releases the index and git.
func (w *Workspace) Close() {
	w.Index.Close()
	w.closeGit()
	for _, there := range w.repositories {
		there.closeGit()
	}
	waiting := w.onClose
	w.onClose = nil
	for _, work := range waiting {
		work()
	}
}

func (w *Workspace) closeGit() {
	w.Repo.Close()
	if w.identity != nil {
		w.identity() // Its git process must not outlive the command.
	}
}

// OnClose puts off work that must not run under a lock.
func (w *Workspace) OnClose(work func()) { w.onClose = append(w.onClose, work) }

// Lock runs work as the repository's only hone writer, after finishing what a crashed one left.
func (w *Workspace) Lock(work func() error) error {
	if w.locked || w.dryRun {
		return work()
	}
	unlock, err := w.Repo.Lock()
	if err != nil {
		return err
	}
	w.locked = true
	defer func() {
		w.locked = false
		unlock()
	}()
	// Capture goes on even if recovery cannot; guidance stays closed until it has.
	if report, err := guidance.Recover(w.Repo); err != nil {
		w.Warn("an interrupted change could not be finished: " + problem.Explain(err))
	} else if report != "" {
		w.Warn(report)
	}
	return work()
}

// StartDryRun starts a dry run. From here on events go to a private copy of the index, and nothing is locked or written.
func (w *Workspace) StartDryRun() error {
	w.Projects.ReadOnly = true
	if w.FetchesLedger {
		if tips, err := w.Ledger.Tips(); err == nil && len(tips) == 0 {
			w.dryRun = true
			return w.Index.StartEmptyDryRun()
		}
	}
	if err := w.Read(); err != nil {
		return err
	}
	w.dryRun = true
	return w.Index.StartDryRun()
}

// IsDryRun reports whether this is a dry run.
func (w *Workspace) IsDryRun() bool { return w.dryRun }

// Write runs work under Lock, with the index level with the ledger.
func (w *Workspace) Write(work func() error) error {
	return w.Lock(func() error {
		if err := w.Index.Refresh(); err != nil {
			return err
		}
		return work()
	})
}

// Read prepares for questions. It takes the lock only if something needs catching up.
func (w *Workspace) Read() error {
	if w.dryRun {
		return nil
	}
	if guidance.Unfinished(w.Repo) || w.Repo.HasScratch() {
		if err := w.Lock(func() error { return nil }); err != nil {
			w.Warn(problem.Explain(err))
		}
	}
	if err := w.Index.Refresh(); err != nil {
		return err
	}
	damage, _, err := w.Damage()
	if len(damage) > 0 {
		w.Warn("skipped a damaged ledger line, " + damage[0].String() + "; `hone doctor` lists them all")
	}
	return err
}

// NewBatch stamps events with the time, the person and the next counters.
func (w *Workspace) NewBatch(subject string, events ...event.Event) (guidance.LedgerBatch, error) {
	local, err := w.Local()
	if err == nil && (w.sign(&local) || !local.saved) {
		err = w.SaveLocal(local)
	}
	for i := range events {
		events[i].Counter, events[i].At = w.Index.Counter()+int64(i)+1, w.Now
		events[i].By = cmp.Or(events[i].By, local.Signer.Person)
	}
	return guidance.LedgerBatch{Ledger: w.Config.Ledger, Clone: local.Clone, Subject: subject, Events: events}, err
}

// tidyEvery is how many events pass between asking git whether loose objects need packing.
const tidyEvery = 200

// Append commits events to the ledger and returns the commit.
func (w *Workspace) Append(subject string, events ...event.Event) (gitrepo.Hash, error) {
	if len(events) == 0 {
		return "", nil
	}
	before := w.Index.Counter()
	batch, err := w.NewBatch(subject, events...)
	if err != nil {
		return "", err
	}
	if w.dryRun {
		return "", w.Index.AddDryRunEvents(batch.Events)
	}
	commit, err := w.Ledger.Append(batch.Clone, batch.Events, w.Now, subject)
	if err != nil {
		return "", err
	}
	if before/tidyEvery != (before+int64(len(events)))/tidyEvery {
		w.Repo.StartAutoGC()
	}
	return commit, w.Index.Refresh()
}

// ExpectAuthor starts to ask git for the user's identity, so that Author need not wait.
func (w *Workspace) ExpectAuthor() {
	if w.identity == nil {
		w.identity = future.Start(func() gitrepo.Person {
			person, _ := w.Repo.Identity()
			return person
		})
	}
}

// Author is the user's git identity, or hone's own if they have none.
func (w *Workspace) Author() gitrepo.Person {
	w.ExpectAuthor()
	return w.identity()
}

// Person names whoever is running hone.
func (w *Workspace) Person() string {
	if author := w.Author(); author != gitrepo.Hone {
		return author.String()
	}
	return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "user")
}

// SkillFolder is where a new skill goes. A coding agent finds those of a personal
// workspace through links, and those of a project only in a folder of its own.
func (w *Workspace) SkillFolder() string {
	if w.Config.Kind == config.Project && w.Host.ProjectSkills != "" {
		return w.Host.ProjectSkills
	}
	return "skills"
}
