package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/problem"
	"hone/internal/text/textfile"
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
		good = marker
		reason = "a merge conflict is not resolved"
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
		name := prefix + pair[0].Value
		value := pair[1]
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
		case strings.HasPrefix(name, "hooks") || name == "dream.command" || name == "model" || name == "model.command":
			c.Unknown = append(c.Unknown, fmt.Sprintf("%s: line %d: %s is ignored, since a shared file must not run commands; set it with `hone config set`", Path, pair[0].Line, name))
		default:
			c.Unknown = append(c.Unknown, fmt.Sprintf("%s: line %d: unknown key %s is ignored", Path, pair[0].Line, name))
		}
		seen[name] = true
		if cause != nil {
			err = errors.Join(err, fmt.Errorf("line %d: %s: %w", pair[0].Line, name, cause))
		}
	}
	return err
}
