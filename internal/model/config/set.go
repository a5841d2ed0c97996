package config

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/problem"
)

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
		mapping = child(mapping, section)
		name = rest
		if mapping.Kind != yaml.MappingNode {
			*mapping = yaml.Node{Kind: yaml.MappingNode}
		}
	}
	old := child(mapping, name)
	node.LineComment = old.LineComment
	node.Anchor = old.Anchor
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
