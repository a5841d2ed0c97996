package keeper

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var heldOut = flag.Bool("held-out", false, "score the logs that the cues were not tuned on")

// score compares what Read keeps with the lines that a fixture marks.
func score(t *testing.T, fixture string) (right, kept, found, planted int) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", fixture))
	require.NoError(t, err)
	for _, file := range strings.Split("\n"+string(content), "\n=== ")[1:] {
		_, marked, _ := strings.Cut(file, "\n")
		lines, hit := strings.Split(marked, "\n"), map[int]bool{}
		for _, note := range Read(strings.ReplaceAll(marked, " @keep", "")) {
			isPlanted := strings.HasSuffix(lines[note.Last-1], "@keep")
			switch {
			case note.Reason != "" && isPlanted:
				t.Logf("missed (%d, %s): %s", note.Worth, note.Reason, note.Text)
			case note.Reason != "":
			case isPlanted && !hit[note.Last] && strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(lines[note.Last-1], " @keep"), ".。"), tail(note.Text)):
				right, kept, hit[note.Last] = right+1, kept+1, true
			default:
				kept++
				t.Logf("junk (%d): %s", note.Worth, note.Text)
			}
		}
		found, planted = found+len(hit), planted+strings.Count(marked, "@keep")
	}
	t.Logf("%s: %d of %d kept are keepers; %d of %d keepers found", fixture, right, kept, found, planted)
	return right, kept, found, planted
}

// tail is the end of a note. In a paragraph, the planted keeper is the last sentence.
func tail(text string) string {
	runes := []rune(strings.TrimRight(text, ".。"))
	return string(runes[max(len(runes)-6, 0):])
}

func TestAMonthOfLogs(t *testing.T) {
	right, kept, found, planted := score(t, "month.txt")
	assert.GreaterOrEqual(t, right*100, kept*90)
	assert.GreaterOrEqual(t, found*100, planted*90)
}

func TestHeldOutLogs(t *testing.T) {
	if !*heldOut {
		t.Skip("run with -held-out, and do not tune to the result")
	}
	right, kept, found, planted := score(t, "held-out.txt")
	assert.GreaterOrEqual(t, right*100, kept*80)
	assert.GreaterOrEqual(t, found*100, planted*70)
}

func TestNoiseHoldsNoKeeper(t *testing.T) {
	_, kept, _, _ := score(t, "noise.txt")
	assert.Zero(t, kept)
}
