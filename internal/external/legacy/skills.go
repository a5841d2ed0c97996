package legacy

import (
	"path"
	"strings"
	"time"
)

// Skill is a skill's file, its row in the skill registry, or both.
type Skill struct {
	Name, Description, Trigger string
	// Document is the whole file. A registry's row has none.
	Document          string
	Files             []string
	AutoTrigger       *bool
	Line, Uses        int
	Created, LastUsed time.Time
}

func (r Reader) registry(text string, c *Contents) {
	found := scanObject(text, c)
	for _, row := range r.rows(append(found[""], found["skills"]...), c) {
		skill := Skill{
			Name:        row.text("name"),
			Description: row.text("description", "desc"),
			Trigger:     strings.ReplaceAll(row.text("trigger", "triggers"), "\n", ", "),
			Files:       row.list("files"),
			Line:        row.line,
			Uses:        row.count("success_count"),
			Created:     row.time("created_at"),
		}
		// Its day is all that is known, and must read the same in every zone.
		row.zone = time.UTC
		skill.LastUsed = row.time("last_used")
		if row.text("auto_trigger") != "" {
			skill.AutoTrigger = new(row.flag("auto_trigger"))
		}
		if skill.Name == "" {
			c.fail(row.line, "a skill with no name")
			continue
		}
		c.Skills = append(c.Skills, skill)
	}
}

func (r Reader) draft(slashed, text string, c *Contents) {
	name := strings.TrimSuffix(path.Base(slashed), path.Ext(slashed))
	if strings.EqualFold(name, "skill") {
		name = path.Base(path.Dir(slashed))
	}
	if strings.TrimSpace(text) == "" {
		c.fail(0, "a skill with no text")
		return
	}
	c.Skills = append(c.Skills, Skill{Name: name, Document: r.Redact(text)})
}
