package change

import (
	"fmt"
	"strings"

	"hone/internal/text/sanitize"
)

const (
	changeTrailer = "Hone-Change: "
	revertPhrase  = "This reverts commit "
	subjectLength = 64
)

// MessagePattern matches a line of every commit message that Mentions can make use of.
const MessagePattern = changeTrailer + "|^" + revertPhrase

// Making matches a line of the message of any commit that makes a change.
func Making(id string) string { return changeTrailer + id + "$" }

// Reverting matches a line of the message of any commit that reverts another.
func Reverting(commit string) string { return "^" + revertPhrase + commit }

// Message is the message of the commit that applies a proposal. For a revert, reverted is the original commit.
func Message(p *Proposal, approver, reverted string) string {
	var text strings.Builder
	if p.Kind == Revert {
		fmt.Fprintf(&text, "Revert \"%s\"\n\n%s%s.\n\n", Summary(p.Text), revertPhrase, reverted)
	} else {
		fmt.Fprintf(&text, "hone: %s\n\n", Summary(p.Text))
	}
	fmt.Fprintf(&text, "Why: %s\n\n", Defuse(p.Motivation))
	for _, trailer := range [][2]string{
		{"Change", p.ID}, {"Kind", string(p.Kind)}, {"Reverts", p.Reverts}, {"Replaces", p.Replaces},
		{"Evidence", strings.Join(p.Evidence, ", ")}, {"Hypothesis", p.Hypothesis}, {"Approved-By", approver},
	} {
		if value := Defuse(trailer[1]); value != "" {
			fmt.Fprintf(&text, "Hone-%s: %s\n", trailer[0], value)
		}
	}
	return text.String()
}

// Defuse keeps captured text from passing for a trailer or a revert line, even to grep.
func Defuse(text string) string {
	return strings.NewReplacer("Hone-", "Hone ", revertPhrase, "reverts ").Replace(sanitize.Line(text))
}

// Summary shortens text to the length of a commit's subject.
func Summary(text string) string {
	runes := []rune(Defuse(text))
	if len(runes) <= subjectLength {
		return string(runes)
	}
	short := string(runes[:subjectLength-1])
	if space := strings.LastIndexByte(short, ' '); space > len(short)/2 {
		short = short[:space]
	}
	return short + "…"
}

// Mentions returns the changes that a commit says it makes and the commits it
// says it reverts. A squash indents or bullets the messages that it gathers.
func Mentions(message string) (changes, reverted []string) {
	for line := range strings.Lines(message) {
		if rest, ok := strings.CutPrefix(line, revertPhrase); ok {
			reverted = append(reverted, rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789abcdef"))])
		}
		if id, ok := strings.CutPrefix(strings.TrimLeft(line, " \t*-"), changeTrailer); ok {
			changes = append(changes, strings.TrimSpace(id))
		}
	}
	return changes, reverted
}
