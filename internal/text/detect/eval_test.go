package detect

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func dataLines(t *testing.T, path string) []string {
	t.Helper()
	dir := testenv.Data(t, ".")
	data, err := os.ReadFile(filepath.Join(dir, path))
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

type score struct{ turns, labelled, flagged, agreed int }

func (s *score) add(t *testing.T, turn string, labelled bool) {
	t.Helper()
	flagged := slices.Contains(Kinds(turn), Correction)
	s.count(flagged, labelled)
	if flagged != labelled {
		t.Logf("labelled %t: %.120q", labelled, turn)
	}
}

func (s *score) count(flagged, labelled bool) {
	s.turns++
	if labelled {
		s.labelled++
	}
	if flagged {
		s.flagged++
	}
	if flagged && labelled {
		s.agreed++
	}
}

func (s *score) atLeast(t *testing.T, name string, wantPrecision, wantRecall float64) {
	t.Helper()
	precision := float64(s.agreed) / float64(s.flagged)
	recall := float64(s.agreed) / float64(s.labelled)
	t.Logf("%s: precision %.2f, recall %.2f, %+v", name, precision, recall, *s)
	assert.GreaterOrEqual(t, precision, wantPrecision, name)
	assert.GreaterOrEqual(t, recall, wantRecall, name)
}

func TestQualityOfCorrectionsInInventedTurns(t *testing.T) {
	scores := map[string]*score{"en": {}, "zh": {}}
	for _, line := range dataLines(t, "evals/corrections-dev.jsonl") {
		var turn struct {
			Text, Lang string
			Correction bool
		}
		require.NoError(t, json.Unmarshal([]byte(line), &turn))
		require.Contains(t, scores, turn.Lang)
		scores[turn.Lang].add(t, turn.Text, turn.Correction)
	}
	for lang, s := range scores {
		s.atLeast(t, lang, 0.85, 0.55)
	}
}

func TestQualityOfCorrectionsInARealTranscript(t *testing.T) {
	transcript := dataLines(t, "transcripts/pi/large-session.jsonl")
	var s score
	for _, row := range dataLines(t, "evals/pi-labels.tsv")[1:] {
		fields := strings.Split(row, "\t")
		line, err := strconv.Atoi(fields[1])
		require.NoError(t, err)
		var event struct {
			Message struct{ Content []struct{ Text string } }
		}
		require.NoError(t, json.Unmarshal([]byte(transcript[line-1]), &event))
		var turn strings.Builder
		for _, part := range event.Message.Content {
			turn.WriteString(part.Text + "\n")
		}
		s.add(t, turn.String(), fields[2] == "correction")
	}
	// Turns labelled unsure count as not corrections. The floors only catch a regression.
	s.atLeast(t, "real turns", 0.6, 0.3)
}
