package briefing

import (
	"errors"
	"slices"
	"strings"

	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/recall/search"
	"hone/internal/text/tokenize"
)

// keywordsFor returns the keywords of every topic that a text names, or has a keyword of.
func keywordsFor(text string, topics []config.Topic) (keywords []string) {
	var cutter tokenize.Cutter
	has := map[string]bool{}
	for _, term := range cutter.Cut(text) {
		has[term.Text] = true
	}
	mentions := func(keyword string) bool {
		cut := cutter.Cut(keyword)
		return len(cut) > 0 && !slices.ContainsFunc(cut, func(t tokenize.Term) bool { return !has[t.Text] })
	}
	for _, topic := range topics {
		if strings.EqualFold(topic.Name, strings.TrimSpace(text)) {
			return topic.Keywords
		}
		if mentions(topic.Name) || slices.ContainsFunc(topic.Keywords, mentions) {
			keywords = append(append(keywords, topic.Name), topic.Keywords...)
		}
	}
	return keywords
}

func (g *gatherer) gatherTopic() error {
	if g.Topic == "" {
		return nil
	}
	topics, err := config.ParseTopics(g.view.W.Config.Topics)
	if err != nil {
		return err
	}
	query := search.Query{Text: g.Topic, Related: keywordsFor(g.Topic, topics), Limit: mostItems}
	query.Project = g.Project
	query.Global = true
	memories := query
	skills := query
	memories.Kinds = []search.Kind{search.Entry, search.Memory}
	skills.Kinds = []search.Kind{search.Skill}
	answers, err := search.Many(g.view, memories, skills)
	if err != nil {
		return err
	}
	return errors.Join(g.recallInto(&g.memories, answers[0]), g.recallInto(&g.skills, answers[1]))
}

func (g *gatherer) recallInto(section *Section, answer search.Answer) error {
	g.skipped = answer.Skipped
	section.Omitted = answer.Matches - len(answer.Results)
	entries, err := search.EntriesOf(g.view, answer.Results)
	for _, result := range answer.Results {
		item := Item{Path: result.Path, Line: result.Line, Text: short(result.Text)}
		if result.Path == "" {
			if record := entries[result.ID]; record == nil || result.Note != "" || !g.takeEntry(record) {
				continue
			}
			item.ID = result.ID
		}
		// A host loads a skill, and so its rules, only when it is used.
		if result.Kind == search.Rule || !g.repeatsRule(result.Text) {
			section.add(item)
		}
	}
	return err
}

// takeEntry reports whether an entry adds to what the agent is told already, here or by its rules.
func (g *gatherer) takeEntry(record *entry.Record) (isNew bool) {
	isNew = !g.listed[record.Pattern] && record.Status != entry.Promoted && !record.Dismissed()
	g.listed[record.Pattern] = true
	return isNew
}
