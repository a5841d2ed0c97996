package legacy

import (
	"cmp"
	"path"
	"strings"
	"time"
)

// Skill is a skill file, a row of the skill registry, or both.
type Skill struct {
	Name, Description, Trigger string
	// Body is the Markdown below the front matter. A registry's row has none.
	Body              string
	Files             []string
	Line, Uses        int
	Created, LastUsed time.Time
}

func (r Reader) registry(text string, c *Contents) {
	found := scanObject(text, c)
	for _, row := range r.rows(append(found[""], found["skills"]...), c) {
		skill := Skill{
			Name: row.text("name"), Description: row.text("description", "desc"), Trigger: strings.ReplaceAll(row.text("trigger", "triggers"), "\n", ", "),
			Files: row.list("files"), Line: row.line, Uses: row.count("success_count"), Created: row.time("created_at"), LastUsed: row.time("last_used"),
		}
		if skill.Name == "" {
			c.fail(row.line, "a skill with no name")
			continue
		}
		c.Skills = append(c.Skills, skill)
	}
}

// draft reads front matter line by line, since the generator leaves colons unquoted and so writes no valid YAML.
func (r Reader) draft(slashed, text string, c *Contents) {
	name := strings.TrimSuffix(path.Base(slashed), path.Ext(slashed))
	if strings.EqualFold(name, "skill") {
		name = path.Base(path.Dir(slashed))
	}
	body, fields := r.Redact(text), map[string]any{}
	if rest, opens := strings.CutPrefix(strings.TrimSpace(body), "---\n"); opens {
		if head, below, closes := strings.Cut(rest, "\n---"); closes {
			body, fields = below, frontMatter(head)
		}
	}
	row := &row{fields: fields, read: map[string]bool{}, zone: r.Zone, contents: c}
	skill := Skill{
		Name: cmp.Or(name, row.text("name")), Description: row.text("description"), Trigger: row.text("triggers", "trigger"),
		Created: row.time("created"), Body: strings.TrimSpace(body),
	}
	if skill.Body == "" {
		c.fail(0, "a skill with no text")
		return
	}
	c.Skills = append(c.Skills, skill)
}

func frontMatter(head string) map[string]any {
	fields, key := map[string]any{}, ""
	for line := range strings.Lines(head) {
		name, value, labelled := strings.Cut(line, ":")
		joint := " "
		if labelled && !strings.ContainsAny(name, " \t") {
			key = name
		} else if value = strings.TrimSpace(line); strings.HasPrefix(value, "- ") {
			value, joint = value[2:], ", "
		}
		switch value = strings.TrimSpace(value); {
		case strings.Trim(value, ">|-+") == "":
			continue
		case value[0] == '[' && strings.HasSuffix(value, "]") && key != "description":
			value = strings.ReplaceAll(value[1:len(value)-1], `"`, "")
		case len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[len(value)-1] == value[0]:
			value = strings.ReplaceAll(value[1:len(value)-1], `\"`, `"`)
		}
		fields[key] = strings.TrimPrefix(textOf(fields[key])+joint+value, joint)
	}
	return fields
}
