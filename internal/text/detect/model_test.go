package detect

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "fit weights.tsv to the turns in testdata, and cross-validate")

type labelled struct {
	text       string
	features   []string
	correction bool
}

// inventedTurns were written and labelled by a model.
func inventedTurns(t *testing.T) (turns []labelled) {
	t.Helper()
	for _, name := range []string{"corrections", "ordinary"} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		require.NoError(t, err)
		for line := range strings.Lines(string(data)) {
			if heard := hear(line); heard.isShort() {
				features := heard.features()
				// This takes up what the cues explain, so that the other weights are about the turns that they miss.
				if heard.holds((*language).corrects) {
					features = append(features, "#cue")
				}
				turns = append(turns, labelled{line, features, name == "corrections"})
			}
		}
	}
	return turns
}

// fit descends the gradient of the log loss. A feature of one turn alone is left out.
func fit(turns []labelled) model {
	const rounds, rate, decay = 40, 0.05, 1
	type term struct{ seen, weight float64 }
	terms := map[string]*term{}
	rows := make([][]*term, len(turns))
	for i, turn := range turns {
		for _, feature := range turn.features {
			if terms[feature] == nil {
				terms[feature] = &term{}
			}
			terms[feature].seen++
			rows[i] = append(rows[i], terms[feature])
		}
	}
	const stride = 7919 // A prime, so that the two labels come mixed.
	for round := range rounds {
		pace := rate * (1 - float64(round)/rounds)
		for i := range turns {
			at := i * stride % len(turns)
			sum := 0.0
			for _, one := range rows[at] {
				sum += one.weight
			}
			miss := -1 / (1 + math.Exp(-sum))
			if turns[at].correction {
				miss++
			}
			for _, one := range rows[at] {
				if one.seen > 1 {
					one.weight += pace * (miss - decay*one.weight/one.seen)
				}
			}
		}
	}
	var lines strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(terms)) {
		if weight := math.Round(100 * terms[feature].weight); math.Abs(weight) >= 5 {
			fmt.Fprintf(&lines, "%s\t%.0f\n", feature, weight)
		}
	}
	return model(lines.String())
}

func TestTheWeightsAreFittedToTheInventedTurns(t *testing.T) {
	turns := inventedTurns(t)
	fitted := fit(turns)
	if *update {
		require.NoError(t, os.WriteFile("weights.tsv", []byte(fitted), 0o600))
		return
	}
	for _, turn := range turns {
		require.InDelta(t, fitted.score(turn.features), weights.score(turn.features), 20, "after changing a cue or a turn, run with -update: %s", turn.text)
	}
}

func TestCrossValidation(t *testing.T) {
	if !*update {
		t.Skip("runs with -update")
	}
	const folds = 10
	turns := inventedTurns(t)
	scores := map[bool]*score{false: {}, true: {}}
	for fold := range folds {
		var rest []labelled
		for i, turn := range turns {
			if i%folds != fold {
				rest = append(rest, turn)
			}
		}
		m := fit(rest)
		for i := fold; i < len(turns); i += folds {
			scores[strings.ContainsFunc(turns[i].text, isHan)].count(hear(turns[i].text).corrects(m), turns[i].correction)
		}
	}
	scores[false].atLeast(t, "en", 0.85, 0.55)
	scores[true].atLeast(t, "zh", 0.85, 0.55)
}

func TestEveryWeightIsFound(t *testing.T) {
	const m model = "#cue\t250\na\t-5\na b\t7\n你\t31\r\n"
	for feature, want := range map[string]int{"#cue": 250, "a": -5, "a b": 7, "你": 31, "": 0, "ab": 0, "我": 0} {
		assert.Equal(t, want, m.weight(feature), feature)
	}
}
