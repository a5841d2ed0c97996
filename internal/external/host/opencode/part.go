package opencode

import (
	"encoding/json"
	"slices"
	"strings"

	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

// part is a piece of a message. The store and the plugin give it in the same layout.
type part struct {
	ID, Type, Text     string
	Synthetic, Ignored bool

	Tool, CallID string
	State        struct {
		Status, Output, Error string
		Input                 json.RawMessage
		Metadata              struct{ Exit transcript.ExitStatus }
		Time                  struct{ End transcript.Timestamp }
	}
}

// refusals start the error of a call that the user, or a rule of theirs, kept from running.
var refusals = []string{"The user rejected", "The user has specified a rule", "The user dismissed", "Tool execution aborted"}

// typed returns the words of a prompt, without the quotes that `opencode run` puts around them.
func (p *part) typed() string {
	if p.Type != "text" || p.Synthetic || p.Ignored {
		return ""
	}
	text := strings.TrimSpace(p.Text)
	inside, opens := strings.CutPrefix(text, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return text
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func (p *part) action() step.Action { return step.ActionOf(p.Tool, p.State.Input) }

// setOutcome tests the exit status as well, since a command that fails is "completed".
func (p *part) setOutcome(call *step.Step) {
	state := p.State
	if state.Status == "error" {
		call.Exit = 1
		call.Output = state.Error
		message := strings.TrimPrefix(state.Error, "Error: ")
		call.Declined = slices.ContainsFunc(refusals, func(opening string) bool { return strings.HasPrefix(message, opening) })
		return
	}
	call.Output = state.Output
	call.Exit = state.Metadata.Exit.Code
	// A command that was killed has no status.
	if call.Command != "" && !state.Metadata.Exit.Given {
		call.Declined = strings.Contains(state.Output, "User aborted the command")
		call.Exit = transcript.ExitOf(strings.Contains(state.Output, "after exceeding timeout"))
	}
}

// feedback returns what the user typed when they refused the call.
func (p *part) feedback() string {
	refusal, words, _ := strings.Cut(p.State.Error, "with the following feedback:")
	if !strings.Contains(refusal, refusals[0]) {
		return ""
	}
	return strings.TrimSpace(words)
}
