package legacy

import (
	"cmp"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/model/entry"
	"hone/internal/model/event"
)

// taskSummary is the part of a simplify-and-harden summary that is meant for a learning log.
type taskSummary struct {
	Nested *taskSummary `yaml:"simplify_and_harden"`
	Task   string       `yaml:"task_id"`
	Loop   struct {
		Candidates []yaml.Node `yaml:"candidates"`
	} `yaml:"learning_loop"`
}

// candidates reads a summary in YAML or JSON, bare or in the fences of a Markdown file.
func (r Reader) candidates(text string, c *Contents) {
	blocks := strings.Split("\n"+text, "\n```")
	line := 0
	for i, block := range blocks {
		start := line
		line += strings.Count(block, "\n") + 1
		_, block, _ = strings.Cut(block, "\n")
		if (len(blocks) > 1 && i%2 == 0) || !strings.Contains(block, "learning_loop") {
			continue
		}
		summary := &taskSummary{}
		if err := yaml.Unmarshal([]byte(block), summary); err != nil {
			c.fail(start+1, "cannot read the summary: %v", err)
			continue
		}
		summary = cmp.Or(summary.Nested, summary)
		// Without an id, the summary's own words tell one task from another.
		task := cmp.Or(r.Redact(summary.Task), "task-"+event.SourceID(strings.Fields(block)...)[:8])
		for _, node := range summary.Loop.Candidates {
			var value any
			if err := node.Decode(&value); err != nil {
				c.fail(start+node.Line, "cannot read the candidate: %v", err)
				continue
			}
			for _, row := range r.rows([]item{{start + node.Line, value}}, c) {
				candidate(row, task)
			}
		}
	}
	if len(c.Entries)+len(c.Skipped) == 0 {
		c.skip(0, "the summary lists no learning_loop.candidates")
	}
}

func candidate(r *row, task string) {
	key := r.text("pattern_key")
	file := r.text("source_file")
	line := r.text("source_line")
	e := entry.Entry{Kind: entry.BestPractice, Fix: r.text("suggested_rule"), Session: task, Source: "simplify-and-harden"}
	if e.Fix == "" {
		e.Kind = entry.Error // A finding with no rule is evidence, and no lesson.
	}
	e.Text = cmp.Or(e.Fix, r.text("description", "summary"), key)
	if file != "" {
		e.Files = []string{strings.TrimSuffix(file+":"+line, ":")}
	}
	r.add(e, "candidate", task, key, file, line)
}
