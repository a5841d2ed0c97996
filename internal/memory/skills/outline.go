package skills

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/skilldoc"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

const outlineText = `---
name: %s
description: "TODO: what this skill does, and when to use it"
---

# %s

## Procedure

1. TODO: the steps, in order

## Pitfalls

- TODO: what went wrong before

## Verification

- TODO: how to tell that it worked

## Source

- TODO: the id of the entry that it came from
`

// Outline is an empty skill, for its author to fill in.
type Outline struct {
	Path   string `json:"path"`
	Text   string `json:"text"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// WriteOutline starts a skill in a folder below the current one.
func WriteOutline(name, folder string, dryRun bool) (Outline, error) {
	words := strings.Split(name, "-")
	if slices.Contains(words, "") || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return Outline{}, problem.Usage("%.40q is not a skill's name", name).
			Next("use lower-case letters and digits, joined by hyphens")
	}
	if !filepath.IsLocal(folder) || slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), "..") {
		return Outline{}, problem.Usage("--output-dir must lie below the current folder").Next("give a relative path without ..")
	}
	title := capitalised(strings.Join(words, " "))
	made := Outline{filepath.Join(folder, name, skilldoc.FileName), fmt.Sprintf(outlineText, name, title), dryRun}
	if _, err := os.Lstat(filepath.Dir(made.Path)); !errors.Is(err, os.ErrNotExist) {
		return made, problem.Failed("%s exists already", filepath.Dir(made.Path)).Next("choose another name")
	}
	if dryRun {
		return made, nil
	}
	if err := os.MkdirAll(filepath.Dir(made.Path), 0o777); err != nil {
		return made, err
	}
	return made, fsutil.Create(made.Path, []byte(made.Text), 0o666)
}
