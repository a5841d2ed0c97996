package reflection

import (
	"slices"
	"strings"
	"unicode"

	"hone/internal/model/brief"
	"hone/internal/text/strutil"
)

// Item is one piece of evidence as a brief shows it.
type Item struct {
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Text     string `json:"text"`
	Sessions int    `json:"sessions"`
	Project  string `json:"project"`
	// Chat numbers the conversation of an item that was seen in only one.
	Chat int `json:"chat,omitempty"`
	// Count is how often it happened, if that is more than Sessions.
	Count int `json:"count,omitempty"`
	// After is the end of what the agent said or did before a turn.
	After string `json:"after,omitempty"`
	// Variants are the lines in which the other occurrences differ from Text.
	Variants []string  `json:"variants,omitempty"`
	Examples []Example `json:"examples,omitempty"`
	// Earlier marks a turn that was read before, and is shown because a new one is like it.
	Earlier bool `json:"earlier,omitempty"`
}

// detail says how much of each part a brief shows.
type detail struct {
	// These are in bytes. loneExample is for a failure that happened once.
	text, after, example, loneExample, written int
	// These are counts.
	variants, examples int
}

// details runs from the fullest to the shortest. A brief takes the first that fits.
func details() []detail {
	return []detail{
		{text: 2400, after: 160, example: 400, loneExample: 300, written: 60_000, variants: 12, examples: 3},
		{text: 2400, example: 300, loneExample: 160, written: 60_000, variants: 12, examples: 3},
		{text: 1200, example: 240, loneExample: 100, written: 45_000, variants: 8, examples: 3},
		{text: 700, example: 200, loneExample: 60, written: 35_000, variants: 6, examples: 3},
		{text: 450, example: 160, written: 28_000, variants: 4, examples: 2},
		{text: 300, example: 120, written: 20_000, variants: 3, examples: 2},
	}
}

const (
	// A longer turn makes sense without what the agent said before it.
	shortTurnBytes = 200
	variantBytes   = 600
)

func (b *builder) itemLine(g *group, d detail) (brief.Line, error) {
	shown := g.newest()
	fresh := b.freshMembers(g)
	item := Item{
		ID: g.id(), Kind: g.kind, Text: shorten(b.clean(shown.text), d.text),
		Sessions: countSessions(g), Project: g.project, Earlier: len(fresh) == 0,
	}
	if item.Sessions == 1 {
		item.Chat = b.chats[shown.session.Key]
	}
	if len(g.members) > item.Sessions {
		item.Count = len(g.members)
	}
	if shown.turn != nil && len(g.members) == 1 && len(shown.text) < shortTurnBytes && d.after > 0 {
		item.After = lastBytes(b.clean(shown.turn.Before), d.after)
	}
	variants := differences(shown.text, fresh)
	for _, variant := range variants[:min(len(variants), d.variants)] {
		item.Variants = append(item.Variants, shorten(b.clean(variant), min(d.text, variantBytes)))
	}
	exampleBytes := d.example
	if len(g.members) == 1 {
		exampleBytes = d.loneExample
	}
	if g.kind != Failure || exampleBytes == 0 {
		return brief.NewLine(evidenceList, item, keysOf(fresh)...), nil
	}
	if _, found := b.examples[g]; !found {
		examples, err := examplesOf(b.w, g)
		if err != nil {
			return brief.Line{}, err
		}
		b.examples[g] = examples
	}
	for _, example := range b.examples[g][:min(len(b.examples[g]), d.examples)] {
		item.Examples = append(item.Examples, b.shortenExample(example, exampleBytes))
	}
	return brief.NewLine(evidenceList, item, keysOf(fresh)...), nil
}

func (b *builder) shortenExample(example Example, size int) Example {
	const (
		maxCalls         = 3
		leastOutputBytes = 150
	)
	example.Command = shorten(b.clean(example.Command), size)
	example.Output = strutil.ClipRunes(b.clean(example.Output), size)
	if size < leastOutputBytes {
		example.Output = "" // The item's text is the line that matters.
	}
	example.Then = slices.Clone(example.Then[:min(len(example.Then), maxCalls)])
	for i, call := range example.Then {
		example.Then[i] = shorten(b.clean(call), size)
	}
	return example
}

// clean drops controls, blank lines and indents. It redacts again, since the user may have added a pattern.
func (b *builder) clean(text string) string {
	if cleaned, known := b.cleaned[text]; known {
		return cleaned
	}
	var lines []string
	for line := range strings.Lines(b.w.Secrets.Redact(text)) {
		line = strings.TrimSpace(strings.Map(spaceForControl, line))
		if line != "" {
			lines = append(lines, line)
		}
	}
	b.cleaned[text] = strings.Join(lines, "\n")
	return b.cleaned[text]
}

func spaceForControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// shorten cuts out the middle, since people put what they want before or after what they paste.
func shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	head := size * 3 / 5
	return strutil.ClipBytes(text, head) + " […] " + lastBytes(text, size-head)
}

func lastBytes(text string, size int) string {
	return strings.ToValidUTF8(text[max(len(text)-size, 0):], "")
}
