package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type locomoSample struct {
	Conversation map[string]json.RawMessage
	QA           []struct {
		Question string
		Evidence []string
	}
}

type locomoTally struct{ questions, first, topFive int }

func (t locomoTally) plus(o locomoTally) locomoTally {
	return locomoTally{t.questions + o.questions, t.first + o.first, t.topFive + o.topFive}
}

func (t locomoTally) percent(hits int) float64 { return 100 * float64(hits) / float64(t.questions) }

func (t locomoTally) String() string {
	return fmt.Sprintf("%d questions, hit@1 %.1f%%, hit@5 %.1f%%", t.questions, t.percent(t.first), t.percent(t.topFive))
}

// write makes one dated file of each chat, one line a turn, and returns the files by the chat's number.
func (sample locomoSample) write(s *sandbox) map[string]string {
	files := map[string]string{}
	for chat := 1; sample.Conversation[fmt.Sprint("session_", chat)] != nil; chat++ {
		var turns []struct{ Speaker, Text string }
		var when string
		require.NoError(s.t, json.Unmarshal(sample.Conversation[fmt.Sprint("session_", chat)], &turns))
		require.NoError(s.t, json.Unmarshal(sample.Conversation[fmt.Sprint("session_", chat, "_date_time")], &when))
		at, err := time.Parse("3:04 pm on 2 January, 2006", when)
		require.NoError(s.t, err)
		var text strings.Builder
		for _, turn := range turns {
			text.WriteString(turn.Speaker + ": " + strings.Join(strings.Fields(turn.Text), " ") + "\n")
		}
		name := "memory/" + at.Format("2006-01-02-1504") + ".md"
		s.write(name, text.String())
		files[fmt.Sprint(chat)] = name
	}
	return files
}

func (sample locomoSample) measure(s *sandbox) (tally locomoTally) {
	files := sample.write(s)
	turnID := regexp.MustCompile(`D(\d+):`)
	for _, qa := range sample.QA {
		var wanted []string
		for _, match := range turnID.FindAllStringSubmatch(strings.Join(qa.Evidence, " "), -1) {
			wanted = append(wanted, files[match[1]])
		}
		if len(wanted) == 0 {
			continue
		}
		tally.questions++
		rank := slices.IndexFunc(s.recall(qa.Question, "--limit", "5"), func(r recalled) bool { return slices.Contains(wanted, r.Path) })
		if rank >= 0 {
			tally.topFive++
		}
		if rank == 0 {
			tally.first++
		}
	}
	return tally
}

func TestQualityOfRecall(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile(testenv.Data(t, "locomo/locomo-first-five.json"))
	require.NoError(t, err)
	var samples []locomoSample
	require.NoError(t, json.Unmarshal(content, &samples))

	const usedForTuning = 3
	var tuning, heldOut locomoTally
	for i, sample := range samples {
		s := newFolder(t)
		s.hone("init")
		tally := sample.measure(s)
		if i < usedForTuning {
			tuning = tuning.plus(tally)
		} else {
			heldOut = heldOut.plus(tally)
		}
	}
	all := tuning.plus(heldOut)
	t.Logf("tuning: %s\nheld out: %s\nall: %s", tuning, heldOut, all)
	assert.GreaterOrEqual(t, all.percent(all.first), 76.0)
	assert.GreaterOrEqual(t, all.percent(all.topFive), 94.0)
}
