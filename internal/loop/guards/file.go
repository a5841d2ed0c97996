// Package guards ties a check on tool calls to the rule that it enforces. It proposes guards, reads those
// that are on disk, says whether each still has its rule, and counts the calls that they stopped.
package guards

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/model/change"
	"hone/internal/model/guard"
	"hone/internal/text/textfile"
)

// Guard is the content of one file in .hone/guards.
type Guard struct {
	// ID is the file's name, and the id of the change that added it.
	ID    string      `yaml:"-"`
	Rule  Rule        `yaml:",inline"`
	Check guard.Check `yaml:"check"`
}

// Rule is the instruction that a guard enforces.
type Rule struct {
	// Text is its wording when the guard was made.
	Text string `yaml:"rule"`
	// ID is set for a rule of hone's.
	ID string `yaml:"rule_id,omitempty"`
	// File is a path from the workspace, a path that starts with ~/ or /, or PROJECT:PATH.
	File string `yaml:"file"`
	// Project limits where the rule holds.
	Project string `yaml:"project,omitempty"`
	// Lookalikes are hashes of the file's other instructions that could be mistaken for a rewording of this one.
	Lookalikes []string `yaml:"similar_lines,omitempty,flow"`
}

func (r Rule) sameAs(other Rule) bool {
	if r.ID != "" || other.ID != "" {
		return r.ID == other.ID
	}
	return r.File == other.File && sameWords(r.Text, other.Text)
}

func (g Guard) encode() ([]byte, error) {
	var content bytes.Buffer
	encoder := yaml.NewEncoder(&content)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(g), encoder.Close())
	return content.Bytes(), err
}

// decode refuses a key that it does not know: that may be a condition, without which the guard would stop too much.
func decode(id string, content []byte) (Guard, error) {
	g := Guard{ID: id}
	decoder := yaml.NewDecoder(strings.NewReader(textfile.Decode(content)))
	decoder.KnownFields(true)
	err := decoder.Decode(&g)
	switch {
	case errors.Is(err, io.EOF):
		return g, errors.New("it is empty")
	case err != nil:
		return g, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	case g.Rule.Text == "" || g.Rule.File == "":
		return g, errors.New("it must name its rule, with the keys rule and file")
	}
	return g, g.Check.Validate()
}

// Proposed returns the guard that a proposal or change adds, as it was proposed.
func Proposed(record *change.Record) (Guard, bool) {
	if record.Kind != change.Guard || len(record.Edits) == 0 || len(record.Edits[0].Hunks) == 0 {
		return Guard{}, false
	}
	g, err := decode(record.ID, record.Edits[0].Hunks[0].Added)
	return g, err == nil
}
