package setup

import (
	"errors"
	"path/filepath"
	"strings"

	"hone/internal/external/host/known"
	"hone/internal/loop/usercmd"
	"hone/internal/model/config"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
)

// Keys lists the committed settings, then this clone's own.
func Keys(w *workspace.Workspace) ([]config.Key, error) {
	local, err := usercmd.Keys(w)
	return append(w.Config.Keys(), local...), err
}

// Set changes one setting and, unless it is a local one, commits the file. The warning says why, if it could only be saved.
func Set(w *workspace.Workspace, name, value string) (warning string, err error) {
	if usercmd.Has(name) {
		return "", usercmd.Set(w, name, value)
	}
	if err := config.Settable(name); err != nil {
		return "", err
	}
	if found := w.Secrets.Find(value); len(found) > 0 && !describesSecrets(name, value) {
		return "", problem.Refused("the value looks like a secret (%s), and %s is committed", found[0].Kind, config.Path).
			Next("nothing was changed; give the shape of a secret, never its value")
	}
	err = w.Lock(func() error {
		content, err := workspace.ReadConfig(w.Dir)
		if err == nil && content == nil {
			err = problem.Refused("this branch has no %s", config.Path).Next("switch to the branch that has it")
		}
		if err != nil {
			return err
		}
		if content, err = config.Set(content, name, value); err != nil {
			return err
		}
		settings, err := config.Parse(content)
		if err != nil {
			return err
		}
		if _, err := known.Configured(settings.Host); err != nil {
			return problem.Usage("%w", err).Next("nothing was changed")
		}
		if _, err := workspace.New(w.Dir, w.Repo, settings, w.Options); err != nil {
			return err
		}
		if err := writeConfig(w.Dir, content); err != nil {
			return err
		}
		w.Config = settings
		warning, err = saveConfig(w, content, "hone: set "+name+"\n")
		return err
	})
	return warning, err
}

// describesSecrets reports whether a setting may look like a secret: an exception, or a pattern that is no literal.
func describesSecrets(name, value string) bool {
	return name == "secrets.exceptions" || (name == "secrets.patterns" && strings.ContainsAny(value, `[\*+{`))
}

func writeConfig(dir string, content []byte) error {
	return fsutil.Replace(filepath.Join(dir, config.Path), content, 0o666)
}

// saveConfig commits the settings. Where git will not have them, they are still written.
func saveConfig(w *workspace.Workspace, content []byte, message string) (warning string, err error) {
	stored, err := w.Editor.AsStored(config.Path, content)
	if err != nil {
		return "", err
	}
	_, _, err = w.Editor.Apply(guidance.Commitment{
		Request:    guidance.Request{Files: map[string][]byte{config.Path: stored}},
		Authorship: guidance.Authorship{Author: w.Author(), When: w.Now, Message: message},
	})
	switch {
	case errors.Is(err, guidance.ErrNoChange):
		return "", nil
	case err != nil && problem.ClassOf(err) == problem.Refusal:
		return config.Path + " is saved but not committed: " + err.Error(), writeConfig(w.Dir, content)
	}
	return "", err
}
