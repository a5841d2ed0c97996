package importer

import (
	"slices"
	"strings"
	"time"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/recall/check"
	"hone/internal/recall/search"
	"hone/internal/store/workspace"
)

// ProposePrinciple logs a principle and proposes it for MEMORY.md. show is called while the view is open.
func ProposePrinciple(w *workspace.Workspace, text string, show func(*review.View, *change.Record) error) error {
	logged, err := capture.Log(w, capture.Note{Kind: string(entry.Insight), Text: text, Tags: capture.Words{"principle"}})
	if err != nil {
		return err
	}
	return review.Update(w, func(tx *review.Tx) error {
		record, err := tx.Promote(review.Promotion{ID: logged.ID, Text: text, Target: change.Memory, Global: true})
		if err != nil {
			return err
		}
		return show(tx.View, record)
	})
}

// CheckMemory returns the lessons about a command and then, as check_memory.py did, the corrections whose topic it mentions.
func CheckMemory(view *review.View, command string) ([]check.Advice, error) {
	found, _, err := check.Run(view, check.Query{Command: command, Project: view.W.ProjectAt("."), Limit: check.DefaultLimit})
	if err != nil {
		return nil, err
	}
	const candidates = 50
	corrections := search.Filter{Kinds: []search.Kind{search.Kind(entry.Correction), search.Kind(entry.KnowledgeGap)}}
	answer, err := search.Search(view, search.Query{Text: command, Limit: candidates, Filter: corrections})
	if problem.ClassOf(err) == problem.Misuse {
		return found, nil // The command has no word to search for.
	}
	for _, result := range answer.Results {
		given := slices.ContainsFunc(found, func(a check.Advice) bool { return a.ID == result.ID || a.Text == result.Text })
		if !given && len(found) < check.DefaultLimit && mentionsTopic(command, result.Text) {
			seen, _ := time.Parse(time.DateOnly, result.Date)
			found = append(found, check.Advice{
				ID:       result.ID,
				Text:     result.Text,
				Fix:      result.Text,
				Score:    result.Score,
				LastSeen: seen,
				Project:  result.Project,
			})
		}
	}
	return found, err
}

// mentionsTopic reports whether a command holds the topic that legacy.Correction puts before a correction's colon.
func mentionsTopic(command, correction string) bool {
	topic, _, hasTopic := strings.Cut(strings.Replace(correction, "：", ": ", 1), ": ")
	return hasTopic && strings.Contains(strings.ToLower(command), strings.ToLower(topic))
}
