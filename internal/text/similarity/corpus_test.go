package similarity

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type labelled struct {
	text    string
	lesson  int
	profile Profile
}

func readCorpus(t *testing.T, file string) []labelled {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	var texts []labelled
	for i, line := range strings.Split(strings.TrimSpace(string(data)), "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for text := range strings.SplitSeq(line, " | ") {
			texts = append(texts, labelled{text, i, Of(text)})
		}
	}
	return texts
}

func TestPairwiseGrouping(t *testing.T) {
	for _, set := range []struct {
		file              string
		precision, recall float64
	}{
		{"development.txt", 0.99, 0.97},
		{"heldout.txt", 0.99, 0.90},
	} {
		t.Run(set.file, func(t *testing.T) {
			texts := readCorpus(t, set.file)
			var right, grouped, alike float64
			for i, a := range texts {
				for _, b := range texts[:i] {
					score := Similarity(a.profile, b.profile)
					if score >= Same {
						grouped++
					}
					if a.lesson == b.lesson {
						alike++
						assert.False(t, Contradicts(a.profile, b.profile), "%q and %q", a.text, b.text)
					}
					if (score >= Same) != (a.lesson == b.lesson) {
						t.Logf("%.2f for %q and %q", score, a.text, b.text)
					} else if score >= Same {
						right++
					}
				}
			}
			t.Logf("precision %.3f, recall %.3f of %.0f pairs", right/grouped, right/alike, alike)
			assert.GreaterOrEqual(t, right/grouped, set.precision)
			assert.GreaterOrEqual(t, right/alike, set.recall)
		})
	}
}
