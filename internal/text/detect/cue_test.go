package detect

import (
	parsed "regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func everyExpression() (all cue) {
	all = slices.Concat(errorOutput(), marks().quoted, marks().pastedLine, marks().introduction, marks().shortYou, marks().question)
	for _, l := range []*language{english(), chinese()} {
		all = slices.Concat(all, l.idiom, l.ownSlip, l.supposing, l.reproach, l.standing, l.objection, l.retort, l.task, l.wish, l.fact)
	}
	return all
}

// example spells out one of the shortest texts that an expression asks for.
func example(re *parsed.Regexp, choice int) string {
	var text strings.Builder
	switch re.Op {
	case parsed.OpLiteral:
		return string(re.Rune)
	case parsed.OpCharClass:
		return string(re.Rune[choice%len(re.Rune)])
	case parsed.OpAnyCharNotNL:
		return "x"
	case parsed.OpAlternate:
		return example(re.Sub[choice%len(re.Sub)], choice/2)
	case parsed.OpRepeat:
		return strings.Repeat(example(re.Sub[0], choice), re.Min)
	case parsed.OpConcat, parsed.OpCapture, parsed.OpPlus:
		for _, part := range re.Sub {
			text.WriteString(example(part, choice))
		}
	}
	return text.String()
}

func TestNoExpressionIsPassedOverForATextThatItMatches(t *testing.T) {
	for _, e := range everyExpression() {
		tree, err := parsed.Parse(e.source, parsed.Perl)
		require.NoError(t, err)
		for choice := range 60 {
			text := example(tree, choice)
			require.True(t, e.mayMatch(text), "%s on %q", e.source, text)
		}
	}
}

func TestAnOrdinaryTurnCompilesFewExpressions(t *testing.T) {
	all := everyExpression()
	needed := slices.DeleteFunc(slices.Clone(all), func(e expression) bool { return !e.mayMatch("can you add a login page to the app") })
	assert.Less(t, len(needed), len(all)/10)
}

func BenchmarkKinds(b *testing.B) {
	for b.Loop() {
		Kinds("Looks fine so far. Now add a login page to the app, and don't touch the tests.")
	}
}
