// Package guard decides whether a tool call breaks a rule. A Check says what is forbidden, a Call is what the
// agent wants to do, and Derive makes a check from a rule's words. docs/guards.md describes the format.
package guard

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Check describes the calls that break one rule. A call breaks it by matching Run, Write or Commit.
type Check struct {
	// Run lists command patterns, such as "git push --force". With none of the conditions below, they are forbidden.
	Run List `json:"run,omitempty" yaml:"run,omitempty"`
	// With forbids the commands only when they have one of these flags or arguments.
	With List `json:"with,omitempty" yaml:"with,omitempty"`
	// Needs forbids them only when they have none of these flags or arguments.
	Needs List `json:"needs,omitempty" yaml:"needs,omitempty"`
	// In forbids them only when they run in, or are given, one of these paths.
	In List `json:"in,omitempty" yaml:"in,omitempty"`
	// Branch forbids them only while one of these branches is checked out.
	Branch List `json:"branch,omitempty" yaml:"branch,omitempty"`
	// Text forbids them only when their message matches this regular expression.
	Text string `json:"text,omitempty" yaml:"text,omitempty"`
	// NeedsText forbids them only when their message does not match this regular expression.
	NeedsText string `json:"needs_text,omitempty" yaml:"needs_text,omitempty"`
	// After forbids them until each of these commands has succeeded since the last edit.
	After List `json:"after,omitempty" yaml:"after,omitempty"`

	// Write lists paths that must not be changed, by an edit tool or through the shell.
	Write List `json:"write,omitempty" yaml:"write,omitempty"`
	// Commit lists paths that must not be staged or committed.
	Commit List `json:"commit,omitempty" yaml:"commit,omitempty"`

	// Except lists the commands and paths that are allowed although they match.
	Except List `json:"except,omitempty" yaml:"except,omitempty"`
	// Instead tells the agent what to do in place of the stopped call.
	Instead string `json:"instead,omitempty" yaml:"instead,omitempty"`
	// Once stops a call the first time and lets a repeat through. Otherwise the call is always stopped.
	Once bool `json:"once,omitempty" yaml:"once,omitempty"`
}

// Validate returns an error that names the field at fault and how to mend it.
func (c Check) Validate() error {
	if len(c.Run)+len(c.Write)+len(c.Commit) == 0 {
		return errors.New("the check forbids nothing: give it run (commands), write or commit (paths)")
	}
	if len(c.Run) == 0 && c.hasConditions() {
		return errors.New("with, needs, in, branch, text, needs_text and after are conditions on a command: name the command in run")
	}
	return errors.Join(
		validateEach("run", c.Run, validateCommand),
		validateEach("after", c.After, validateAlternatives),
		validateEach("with", c.With, validateWords),
		validateEach("needs", c.Needs, validateWords),
		validateEach("except", c.Except, validateWords),
		validateEach("in", c.In, validateGlob),
		validateEach("branch", c.Branch, validateGlob),
		validateEach("write", c.Write, validateGlob),
		validateEach("commit", c.Commit, validateGlob),
		validateRegexp("text", c.Text),
		validateRegexp("needs_text", c.NeedsText),
	)
}

func (c Check) hasConditions() bool {
	lists := len(c.With) + len(c.Needs) + len(c.In) + len(c.Branch) + len(c.After)
	return lists > 0 || c.Text != "" || c.NeedsText != ""
}

func validateEach(field string, values List, validate func(string) error) error {
	for _, value := range values {
		if strings.TrimSpace(value) == "" {
			return fmt.Errorf("%s has an empty item: remove it", field)
		}
		if err := validate(value); err != nil {
			return fmt.Errorf("%s: %q %w", field, value, err)
		}
	}
	return nil
}

func validateAlternatives(pattern string) error {
	for alternative := range strings.SplitSeq(pattern, alternativeSeparator) {
		if err := validateCommand(alternative); err != nil {
			return err
		}
	}
	return nil
}

func validateCommand(pattern string) error {
	_, words := splitPattern(pattern)
	if len(words) == 0 || isFlag(words[0]) || strings.Trim(words[0], "*") == "" {
		return errors.New("names no program: start with one, as in \"git push --force\"")
	}
	return validateWords(pattern)
}

func validateWords(pattern string) error {
	isOperator := func(word string) bool { return slices.Contains([]string{"&&", "||", "|", ";", ">", ">>"}, word) }
	for word := range strings.FieldsSeq(pattern) {
		if isOperator(word) {
			return errors.New("is more than one command: list each command by itself")
		}
		if err := validateGlob(word); err != nil {
			return err
		}
	}
	return nil
}

func validateGlob(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return errors.New("has a [ or { that is not closed: close it, or put a \\ before it")
	}
	return nil
}

func validateRegexp(field, expression string) error {
	if expression == "" {
		return nil
	}
	if _, err := regexp.Compile(expression); err != nil {
		return fmt.Errorf("%s is not a regular expression in Go's syntax: %w", field, err)
	}
	return nil
}
