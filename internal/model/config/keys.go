package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"hone/internal/text/secret"
)

// Key is one setting.
type Key struct {
	Name  string `json:"key"`
	Value any    `json:"value"` // a pointer to the Config's field
	Help  string `json:"help"`

	choices []string
	anyCase bool // read in lower case, as choices are
	least   int
	fixed   bool
	topics  bool // a list of topics, not of regular expressions
}

// Keys lists the settings, bound to c.
func (c *Config) Keys() []Key {
	// An empty list is shown as [], not null.
	c.SecretPatterns = append([]string{}, c.SecretPatterns...)
	c.SecretExceptions = append([]string{}, c.SecretExceptions...)
	return []Key{
		{Name: "format", Value: &c.Format, least: 1, fixed: true, Help: "version of the storage format"},
		{Name: "ledger", Value: &c.Ledger, fixed: true, Help: "branch that holds the evidence"},
		{Name: "kind", Value: &c.Kind, choices: []string{Personal, Project}, Help: "an agent's own workspace, or a code project"},
		{Name: "host", Value: &c.Host, anyCase: true, Help: "the agent that loads the guidance files"},
		{Name: "apply", Value: &c.Apply, choices: []string{Review, Auto}, Help: "whether small additions apply without approval"},
		{Name: "approve", Value: &c.Approve, choices: []string{Anywhere, InPerson}, Help: "in-person takes approvals only from a terminal or the page"},
		{Name: "guard", Value: &c.Guard, choices: []string{Off, BlockOnce}, Help: "whether a hook stops a known bad command, once in a conversation"},
		{Name: "snapshot", Value: &c.Snapshot, choices: []string{Auto, On, Off}, Help: "whether cycle and sync commit guidance and memory/; auto is on for a personal workspace"},
		{Name: "mcp.approve", Value: &c.MCPApprove, Help: "whether the MCP server offers an approve tool"},
		{Name: "promote.occurrences", Value: &c.Occurrences, least: 1, Help: "occurrences that make a pattern ready"},
		{Name: "promote.sessions", Value: &c.Sessions, least: 1, Help: "sessions that those must span"},
		{Name: "promote.days", Value: &c.WindowDays, least: 1, Help: "days that those must fall within"},
		{Name: "budget.block", Value: &c.BlockBudget, least: 1, Help: "characters for hone's block in each file"},
		{Name: "budget.project", Value: &c.ProjectBudget, least: 1, Help: "the same, for each project's rules in the personal workspace"},
		{Name: "budget.over_cap", Value: &c.OverCapBudget, least: 1, Help: "characters for hone's block in a file already over its cap"},
		{Name: "budget.file_cap", Value: &c.FileCap, least: 1, Help: "characters of a file that the host loads; a host's own limit in bytes holds too"},
		{Name: "budget.user_cap", Value: &c.UserFileCap, least: 1, Help: "the same, for USER.md"},
		{Name: "budget.hook", Value: &c.HookBudget, Help: "characters that a hook may add to one turn"},
		{Name: "dream.days", Value: &c.DreamDays, least: 1, Help: "days of logs that a dream reads"},
		{Name: "skill.steps", Value: &c.SkillSteps, least: 2, Help: "tool calls that make a task worth a skill"},
		{Name: "skill.repeats", Value: &c.SkillRepeats, least: 2, Help: "repeats that make a procedure worth a skill"},
		{Name: "verify.after_days", Value: &c.VerifyAfterDays, Help: "days from a commit to its first verdict"},
		{Name: "verify.grace_days", Value: &c.GraceDays, Help: "days from showing a revert to applying it"},
		{Name: "verify.revert_unproven", Value: &c.RevertUnproven, Help: "also revert approved rules that never got evidence"},
		{Name: "age.demote_days", Value: &c.DemoteDays, least: 1, Help: "days until a pending entry loses a priority level"},
		{Name: "age.stale_days", Value: &c.StaleDays, least: 1, Help: "days until it is stale"},
		{Name: "age.close_days", Value: &c.CloseDays, least: 1, Help: "days until it closes as wont_fix"},
		{Name: "context.topics", Value: &c.Topics, topics: true, Help: "topics for `hone context`, each as `name = keyword, keyword`"},
		{Name: "secrets.patterns", Value: &c.SecretPatterns, Help: "regular expressions for more secrets to redact"},
		{Name: "secrets.exceptions", Value: &c.SecretExceptions, Help: "regular expressions for values that are not secrets"},
	}
}

// Key returns the setting with a name.
func (c *Config) Key(name string) (Key, bool) {
	keys := c.Keys()
	if at := slices.IndexFunc(keys, func(k Key) bool { return k.Name == name }); at >= 0 {
		return keys[at], true
	}
	return Key{}, false
}

// String shows the value as `config set` takes it.
func (k Key) String() string {
	switch value := k.Value.(type) {
	case *string:
		return *value
	case *int:
		return fmt.Sprint(*value)
	case *bool:
		return fmt.Sprint(*value)
	case *[]string:
		quoted := make([]string, len(*value))
		for i, item := range *value {
			quoted[i] = "'" + strings.ReplaceAll(item, "'", "''") + "'"
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	return ""
}

func (k Key) decode(node *yaml.Node) error {
	const most = 10_000_000
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	word := strings.TrimSpace(node.Value)
	switch value := k.Value.(type) {
	case *int:
		// YAML would read 010 as eight.
		number, err := strconv.Atoi(strings.ReplaceAll(word, "_", ""))
		if err != nil || number < k.least || number > most {
			return fmt.Errorf("want a whole number from %d to %d, not %.40q", k.least, most, node.Value)
		}
		*value = number
	case *bool:
		word = strings.ToLower(word)
		if *value = slices.Contains([]string{"true", "yes", "on"}, word); !*value && !slices.Contains([]string{"false", "no", "off"}, word) {
			return fmt.Errorf("want true or false, not %.40q", node.Value)
		}
	case *string:
		*value = word
		if node.Kind != yaml.ScalarNode {
			return errors.New("want one word")
		}
		if k.choices != nil || k.anyCase {
			*value = strings.ToLower(*value)
		}
		if k.choices != nil && !slices.Contains(k.choices, *value) {
			return fmt.Errorf("want one of %s, not %.40q", strings.Join(k.choices, ", "), node.Value)
		}
	case *[]string:
		if node.Kind == yaml.ScalarNode {
			*value = []string{node.Value}
		} else if node.Decode(value) != nil {
			return errors.New("want a list of quoted texts")
		}
		if k.topics {
			_, err := ParseTopics(*value)
			return err
		}
		_, err := secret.Compile(*value)
		return err
	}
	return nil
}
