package lesson

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/entry"
)

func typed(turn string) Lesson {
	e := &entry.Entry{Kind: entry.Correction, Origin: entry.FromUser, Tags: []string{entry.TagTyped}, Text: turn}
	if lessons := Candidates([]*entry.Entry{e}); len(lessons) > 0 {
		return lessons[0]
	}
	return Lesson{}
}

func TestStandingInstructions(t *testing.T) {
	for turn, want := range map[string]string{
		"no, never use default exports in this repo":             "Never use default exports in this repo.",
		"never push to main!!!":                                  "Never push to main.",
		"That broke the build. Always run `make Check` first.":   "Always run `make Check` first.",
		"From now on, sign commits with my work key":             "Sign commits with my work key.",
		"never use sudo, it hangs":                               "Never use sudo, it hangs.",
		"Never force push. Unless I say so. Now fix the header.": "Never force push. Unless I say so.",
		"never use npm. use pnpm":                                "Never use npm. Use pnpm.",
		"don't use lodash in this project":                       "Don't use lodash in this project.",
		"以后都用公制单位":                                               "以后都用公制单位。",
	} {
		got := typed(turn)
		assert.Equal(t, want, got.Text, turn)
		assert.Equal(t, Standing, got.Basis, turn)
	}
}

func TestWhatOnlySoundsLikeAStandingInstruction(t *testing.T) {
	for _, turn := range []string{
		"never do that again", "always use this one", "never mind", "always show the total in the header",
		"should we always use a lockfile?", "if it fails, always exit with 1", "don't push yet", "never push for now",
		"Write a retry helper. Never use sleep.", `"Never use globals" is what the guide says`, "> Never use globals",
		"The reviewer wrote:\nNever use globals.", "I want better tests going forward", "no use sudo in the scripts",
		"Steps\nopen the app\nlog in\nnever use the cached page",
	} {
		assert.NotEqual(t, Standing, typed(turn).Basis, turn)
	}
}

func TestOnlyAShortOrderMayBecomeARuleByRecurring(t *testing.T) {
	for turn, want := range map[string]Basis{
		"no, use pnpm here":                         TypedOrder,
		"Celsius, not Fahrenheit":                   TypedOrder,
		"don't check this in":                       Doubtful,
		"you missed the footer on the pricing page": Doubtful,
		"no use sudo in the scripts, it hangs":      Doubtful,
		"the date on the invoice is wrong":          Doubtful,
	} {
		assert.Equal(t, want, typed(turn).Basis, turn)
	}
}
