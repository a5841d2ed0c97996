// Package skilldoc reads, writes and edits SKILL.md files as the Agent Skills specification has them.
package skilldoc

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// OwnName is the skill through which hosts learn of hone itself. It is descriptive
// because Codex may list a skill without its description.
const OwnName = "hone-lessons"

// FileName is the file that makes a folder a skill.
const FileName = "SKILL.md"

// The specification's limits.
const (
	MaxName        = 64
	MaxDescription = 1024
)

// The keys that hone keeps in a skill's metadata. The specification allows only strings there.
const (
	triggersKey    = "triggers"
	autoTriggerKey = "auto_trigger"
	createdKey     = "created"
	separator      = "; "
)

// Front is a skill's front matter: the six keys that the specification allows.
type Front struct {
	Name          string `yaml:"name"`
	Description   string `yaml:"description"`
	License       string `yaml:"license,omitempty"`
	Compatibility string `yaml:"compatibility,omitempty"`
	AllowedTools  string `yaml:"allowed-tools,omitempty"`
	// Metadata holds strings, and whatever else a host put there.
	Metadata map[string]any `yaml:"metadata,omitempty"`
}

// Document is a SKILL.md.
type Document struct {
	Front
	Body string
	// head is the front matter as it was written, which is kept for as long as Front says the same.
	head, parsed string
}

// Parse reads a skill whose lines end in LF. It takes front matter that is not valid YAML
// line by line, and moves keys that the specification does not allow into the metadata.
func Parse(text string) *Document {
	front, length := frontOf(text)
	d := &Document{head: text[:length], Body: text[length:]}
	for key, value := range fieldsOf(front) {
		switch key {
		case "name":
			d.Name = flatten(value)
		case "description":
			d.Description = flatten(value)
		case "license":
			d.License = flatten(value)
		case "compatibility":
			d.Compatibility = flatten(value)
		case "allowed-tools":
			d.AllowedTools = strings.ReplaceAll(flatten(value), separator, " ")
		case "metadata":
			d.readMetadata(value)
		default:
			d.set(key, flatten(value))
		}
	}
	d.parsed = d.text()
	return d
}

func (f *Front) readMetadata(mapping *yaml.Node) {
	if mapping.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		value := pair[1]
		var kept any = flatten(value)
		if value.Kind == yaml.MappingNode {
			_ = value.Decode(&kept) // What cannot be decoded stays flattened.
		}
		f.set(key.Value, kept)
	}
}

// frontOf returns what stands between the opening lines of dashes, and the length of it all with them.
func frontOf(text string) (front string, length int) {
	start := -1
	for line := range strings.Lines(text) {
		switch mark := strings.TrimSpace(line); {
		case mark == "---" && start >= 0:
			// A pasted no-break space would hide a key from YAML.
			return strings.ReplaceAll(text[start:length], "\u00a0", " "), length + len(line)
		case mark == "---":
			start = length + len(line)
		case mark != "" && start < 0:
			return "", 0
		}
		length += len(line)
	}
	return "", 0
}

func fieldsOf(front string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	var root yaml.Node
	if yaml.Unmarshal([]byte(front), &root) == nil && len(root.Content) == 1 && root.Content[0].Kind == yaml.MappingNode {
		for pair := range slices.Chunk(root.Content[0].Content, 2) {
			fields[pair[0].Value] = pair[1]
		}
		return fields
	}
	for line := range strings.Lines(front) {
		if key, value, found := strings.Cut(line, ":"); found && key != "" && !strings.ContainsAny(key, " \t#") {
			fields[key] = &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Trim(strings.TrimSpace(value), `"'`)}
		}
	}
	return fields
}

func flatten(node *yaml.Node) string {
	parts := []string{strings.TrimSpace(node.Value)}
	if len(node.Content) > 0 {
		parts = nil
	}
	for _, child := range node.Content {
		parts = append(parts, flatten(child))
	}
	return strings.Join(parts, separator)
}

func (f *Front) set(key string, value any) {
	if f.Metadata == nil {
		f.Metadata = map[string]any{}
	}
	f.Metadata[key] = value
	if value == "" {
		delete(f.Metadata, key)
	}
}

func (f *Front) get(key string) string {
	value, _ := f.Metadata[key].(string)
	return value
}

func (f *Front) text() string {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(f) // It holds only what was decoded from YAML, and strings.
	return "---\n" + text.String() + "---\n"
}

// Conform has the front matter written afresh, with only the keys that the specification allows.
func (d *Document) Conform() { d.parsed = "" }

// String is the text of the file.
func (d *Document) String() string {
	if front := d.text(); front != d.parsed {
		return front + d.Body
	}
	return d.head + d.Body
}

// Triggers are the requests that call for the skill.
func (f *Front) Triggers() []string {
	triggers := []string{}
	for trigger := range strings.SplitSeq(cmp.Or(f.get(triggersKey), f.get("trigger")), ";") {
		if trigger = strings.TrimSpace(trigger); trigger != "" {
			triggers = append(triggers, trigger)
		}
	}
	return triggers
}

// AddTriggers adds those that are new.
func (f *Front) AddTriggers(more ...string) {
	triggers := f.Triggers()
	for _, trigger := range more {
		trigger = strings.TrimSpace(strings.ReplaceAll(trigger, ";", ","))
		if trigger != "" && !slices.ContainsFunc(triggers, func(known string) bool { return strings.EqualFold(known, trigger) }) {
			triggers = append(triggers, trigger)
			f.set(triggersKey, strings.Join(triggers, separator))
		}
	}
}

// AutoTrigger reports whether the skill may be recommended unasked.
func (f *Front) AutoTrigger() bool {
	return !strings.EqualFold(f.get(autoTriggerKey), "false") && f.get("disable-model-invocation") != "true"
}

// SetAutoTrigger says whether the skill may be recommended unasked.
func (f *Front) SetAutoTrigger(on bool) { f.set(autoTriggerKey, fmt.Sprint(on)) }

// Created is the day on which the skill was made, as it is written, or "".
func (f *Front) Created() string { return f.get(createdKey) }

// SetCreated records the day on which the skill was made.
func (f *Front) SetCreated(day string) { f.set(createdKey, day) }

// Problems says how the front matter of a skill in some folder breaks the specification.
func (f *Front) Problems(folder string) []string {
	problems := []string{}
	if f.Name != folder {
		problems = append(problems, fmt.Sprintf("its name must be %q, like its folder", folder))
	} else if f.Name != Slug(f.Name) {
		problems = append(problems, fmt.Sprintf("its name must be up to %d lowercase letters, digits and single hyphens", MaxName))
	}
	if length := utf8.RuneCountInString(f.Description); length == 0 {
		problems = append(problems, "it has no description, so hosts skip it")
	} else if length > MaxDescription {
		problems = append(problems, fmt.Sprintf("its description is over %d characters", MaxDescription))
	}
	return problems
}

// Slug makes a valid name of a text. It is empty if the text has no Latin letter or digit.
func Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug := strings.Join(words, "-")
	return strings.TrimRight(slug[:min(len(slug), MaxName)], "-")
}
