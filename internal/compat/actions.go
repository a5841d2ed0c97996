package compat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/capture"
	"hone/internal/change"
	"hone/internal/check"
	"hone/internal/durable"
	"hone/internal/entry"
	"hone/internal/journal"
	"hone/internal/problem"
	"hone/internal/recall"
	"hone/internal/review"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// Principle logs a principle and proposes it for MEMORY.md.
func Principle(w *workspace.Workspace, text string, show func(*review.Desk, *change.Record) error) error {
	logged, err := capture.Log(w, capture.Note{Kind: string(entry.Insight), Text: text, Tags: capture.Words{"principle"}})
	if err != nil {
		return err
	}
	return review.Work(w, func(d *review.Desk) error {
		record, err := d.Promote(review.Promotion{ID: logged.ID, Text: text, Target: change.Memory, Global: true})
		if err != nil {
			return err
		}
		return show(d, record)
	})
}

// Memories returns the lessons about a command and then, as the old script did, the corrections whose topic it mentions.
func Memories(d *review.Desk, command string) ([]check.Advice, error) {
	found, _, err := check.Run(d, check.Query{Command: command, Project: check.ProjectAt(d.W, "."), Limit: check.DefaultLimit})
	if err != nil {
		return nil, err
	}
	const candidates = 50
	corrections := recall.Filter{Kinds: []recall.Kind{recall.Kind(entry.Correction), recall.Kind(entry.KnowledgeGap)}}
	answer, err := recall.Search(d, recall.Query{Text: command, Limit: candidates, Filter: corrections})
	if problem.ClassOf(err) == problem.Misuse {
		return found, nil // The command has no word to search for.
	}
	for _, result := range answer.Results {
		topic, _, hasTopic := strings.Cut(strings.Replace(result.Text, "：", ": ", 1), ": ")
		given := slices.ContainsFunc(found, func(a check.Advice) bool { return a.ID == result.ID || a.Text == result.Text })
		if hasTopic && !given && len(found) < check.DefaultLimit && strings.Contains(strings.ToLower(command), strings.ToLower(topic)) {
			seen, _ := time.Parse(time.DateOnly, result.Date)
			found = append(found, check.Advice{ID: result.ID, Text: result.Text, Fix: result.Text, Score: result.Score, LastSeen: seen, Project: result.Project})
		}
	}
	return found, err
}

// Collected is what happened lately.
type Collected struct {
	Since   time.Time     `json:"since"`
	Entries []capture.Row `json:"entries"`
	Logs    []DailyLog    `json:"logs"`
}

// DailyLog is one day's file under memory/.
type DailyLog struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Gather returns the entries and daily logs of the last hours, or only the errors among them.
func Gather(w *workspace.Workspace, hours int, onlyFailed bool) (Collected, error) {
	found := Collected{Since: w.Now.Add(-time.Duration(hours) * time.Hour), Entries: []capture.Row{}, Logs: []DailyLog{}}
	filter := capture.Filter{Since: found.Since}
	if onlyFailed {
		filter.Kind = entry.Error
	}
	records, err := capture.List(w, filter)
	for _, record := range records {
		found.Entries = append(found.Entries, capture.RowOf(record))
	}
	for day := found.Since; err == nil && !onlyFailed && journal.DailyLog(day) <= journal.DailyLog(w.Now); day = day.AddDate(0, 0, 1) {
		var content []byte
		if content, err = w.Editor.OnDisk(journal.DailyLog(day)); content != nil {
			found.Logs = append(found.Logs, DailyLog{journal.DailyLog(day), w.Secrets.Redact(textfile.Decode(content))})
		}
	}
	return found, err
}

const outline = `---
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
		return Outline{}, problem.Usage("%.40q is not a skill's name", name).Next("use lower-case letters and digits, joined by hyphens")
	}
	if !filepath.IsLocal(folder) || slices.Contains(strings.Split(filepath.ToSlash(folder), "/"), "..") {
		return Outline{}, problem.Usage("--output-dir must lie below the current folder").Next("give a relative path without ..")
	}
	title := strings.ToUpper(name[:1]) + strings.Join(words, " ")[1:]
	made := Outline{filepath.Join(folder, name, "SKILL.md"), fmt.Sprintf(outline, name, title), dryRun}
	if _, err := os.Lstat(filepath.Dir(made.Path)); !errors.Is(err, os.ErrNotExist) {
		return made, problem.Failed("%s exists already", filepath.Dir(made.Path)).Next("choose another name")
	}
	if dryRun {
		return made, nil
	}
	if err := os.MkdirAll(filepath.Dir(made.Path), 0o777); err != nil {
		return made, err
	}
	return made, durable.Create(made.Path, []byte(made.Text), 0o666)
}
