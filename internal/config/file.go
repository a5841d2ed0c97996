package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/problem"
	"hone/internal/textfile"
)

// MaxBytes bounds the settings file.
const MaxBytes = 256 << 10

func parseDocument(content []byte) (*yaml.Node, error) {
	if len(content) > MaxBytes {
		return nil, problem.Refused("%s is over %d KB", Path, MaxBytes>>10).Next("restore it: git checkout -- %s", Path)
	}
	var document yaml.Node
	text := textfile.Decode(content)
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, invalid(syntaxError(text, err))
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, invalid(errors.New("line 1: want `key: value` lines, starting with `format: 1`"))
	}
	return &document, nil
}

// syntaxError names and quotes the line at fault. The YAML package often names the start of the
// enclosing block, or no line, so this looks for the line after the longest start of the file that parses.
func syntaxError(text string, cause error) error {
	const mostLinesTried = 200
	lines := strings.SplitAfter(text, "\n")
	reason := strings.TrimPrefix(cause.Error(), "yaml: ")
	if len(lines) > mostLinesTried {
		return errors.New(reason)
	}
	good := len(lines) - 1
	for good > 0 && yaml.Unmarshal([]byte(strings.Join(lines[:good], "")), new(yaml.Node)) != nil {
		good--
	}
	if marker := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "<<<<<<<") }); marker >= 0 {
		good, reason = marker, "a merge conflict is not resolved"
	} else if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return fmt.Errorf("line %d: %.60q: %s", good+1, strings.TrimRight(lines[good], "\n"), reason)
}

func invalid(cause error) error {
	return problem.Failed("%s: %w", Path, cause).Next("mend that line, or restore the file: git checkout -- %s", Path)
}

// Parse reads a settings file. An error names the line and the key.
func Parse(content []byte) (Config, error) {
	config := Default()
	document, err := parseDocument(content)
	if err != nil {
		return config, err
	}
	err = config.read(document.Content[0], "", map[string]bool{})
	// A later format may have changed what the other keys mean.
	if tooNew := CheckFormat(config.Format, Path); tooNew != nil {
		return config, tooNew
	}
	if err != nil {
		return config, invalid(err)
	}
	return config, nil
}

func (c *Config) read(mapping *yaml.Node, prefix string, seen map[string]bool) (err error) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := prefix+pair[0].Value, pair[1]
		key, known := c.Key(name)
		isSection := slices.ContainsFunc(c.Keys(), func(k Key) bool { return strings.HasPrefix(k.Name, name+".") })
		var cause error
		switch {
		case value.Tag == "!!null" && (known || isSection):
		case known && seen[name]:
			cause = errors.New("is set twice")
		case known:
			cause = key.decode(value)
		case isSection && value.Kind == yaml.MappingNode:
			err = errors.Join(err, c.read(value, name+".", seen))
		case isSection:
			cause = errors.New("want indented `key: value` lines below it")
		case strings.HasPrefix(name, "hooks") || name == "dream.command":
			c.Unknown = append(c.Unknown, fmt.Sprintf("%s: line %d: %s is ignored, since a shared file must not run commands; set it with `hone config set`", Path, pair[0].Line, name))
		default:
			c.Unknown = append(c.Unknown, fmt.Sprintf("%s: line %d: unknown key %s is ignored", Path, pair[0].Line, name))
		}
		if seen[name] = true; cause != nil {
			err = errors.Join(err, fmt.Errorf("line %d: %s: %w", pair[0].Line, name, cause))
		}
	}
	return err
}

// Settable refuses a key that does not exist or that a user may not change.
func Settable(name string) error {
	defaults := Default()
	key, known := defaults.Key(name)
	if !known {
		return problem.Usage("there is no setting %q", name).Next("see `hone config list`")
	}
	if key.fixed {
		return problem.Usage("%s cannot be changed", name).Next("`hone init` sets it once, for the data that it describes")
	}
	return nil
}

// Set returns the file with one value changed. Comments and other keys are kept.
func Set(content []byte, name, value string) ([]byte, error) {
	defaults := Default()
	key, _ := defaults.Key(name)
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	if _, isList := key.Value.(*[]string); isList {
		node = listNode(value)
	}
	if err := key.decode(node); err != nil {
		return nil, problem.Usage("%s: %w", name, err).Next("see `hone config list`")
	}
	if node.Kind == yaml.ScalarNode {
		node.Value = key.String()
	}
	document, err := parseDocument(content)
	if err != nil {
		return nil, err
	}
	mapping := document.Content[0]
	if section, rest, nested := strings.Cut(name, "."); nested && lookup(mapping, name) == nil {
		if mapping, name = child(mapping, section), rest; mapping.Kind != yaml.MappingNode {
			*mapping = yaml.Node{Kind: yaml.MappingNode}
		}
	}
	old := child(mapping, name)
	node.LineComment, node.Anchor = old.LineComment, old.Anchor
	*old = *node

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(document), encoder.Close())
	if bytes.Contains(content, []byte("\r\n")) {
		return bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte("\r\n")), err
	}
	return text.Bytes(), err
}

// listNode reads ['a', 'b'] as a list, and anything else, such as [A-Z]+, as its only item.
func listNode(value string) *yaml.Node {
	var document yaml.Node
	quoted := strings.HasPrefix(value, `['`) || strings.HasPrefix(value, `["`) || value == "[]"
	if quoted && yaml.Unmarshal([]byte(value), &document) == nil && document.Content[0].Kind == yaml.SequenceNode {
		return document.Content[0]
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	if value != "" {
		list.Content = []*yaml.Node{{Kind: yaml.ScalarNode, Value: value, Style: yaml.SingleQuotedStyle}}
	}
	return list
}

func lookup(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[1]
		}
	}
	return nil
}

func child(mapping *yaml.Node, name string) *yaml.Node {
	if lookup(mapping, name) == nil {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{})
	}
	return lookup(mapping, name)
}
