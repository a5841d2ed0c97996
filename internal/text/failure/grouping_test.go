package failure

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"hone/internal/dev/testenv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// run is a recorded command. Runs with one cause should share a signature, and
// the cause "none" marks a run that did not fail.
type run struct {
	Cause, Command, Output string
	Exit                   int
}

func loadRuns(tb testing.TB, path string) []run {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	var runs []run
	for row := range bytes.Lines(data) {
		var r run
		require.NoError(tb, json.Unmarshal(row, &r))
		runs = append(runs, r)
	}
	require.NotEmpty(tb, runs)
	return runs
}

// score returns pairwise precision and recall, and how many benign runs were
// taken for failures. It logs each disagreement.
func score(t *testing.T, runs []run) (precision, recall float64, falseAlarms int) {
	t.Helper()
	var causes, signatures []string
	for _, r := range runs {
		failed := IsReal(r.Command, r.Exit, r.Output)
		signature := ""
		if failed == (r.Cause == "none") {
			t.Logf("IsReal(%q) = %t", r.Command, failed)
		}
		if failed {
			signature = Diagnose(r.Command, r.Output).Signature
		}
		if r.Cause != "none" {
			causes = append(causes, r.Cause)
			signatures = append(signatures, signature)
		} else if failed {
			falseAlarms++
		}
	}
	var correct, grouped, related float64
	for i := range causes {
		for j := range i {
			same := causes[i] == causes[j]
			together := signatures[i] != "" && signatures[i] == signatures[j]
			if same {
				related++
			}
			if together {
				grouped++
			}
			if same && together {
				correct++
			} else if same || together {
				t.Logf("%s %q <> %s %q", causes[j], signatures[j], causes[i], signatures[i])
			}
		}
	}
	t.Logf("precision %.3f, recall %.3f, false alarms %d", correct/grouped, correct/related, falseAlarms)
	return correct / grouped, correct / related, falseAlarms
}

func TestQualityOfGrouping(t *testing.T) {
	folder := testenv.Data(t, ".")
	precision, recall, falseAlarms := score(t, loadRuns(t, filepath.Join(folder, "evals", "errors-dev.jsonl")))
	assert.GreaterOrEqual(t, precision, 0.95)
	assert.GreaterOrEqual(t, recall, 0.85)
	assert.LessOrEqual(t, falseAlarms, 1)
}

func TestGroupingOnInventedRuns(t *testing.T) {
	precision, recall, falseAlarms := score(t, loadRuns(t, "testdata/runs.jsonl"))
	assert.InDelta(t, 1, precision, 0)
	assert.InDelta(t, 1, recall, 0)
	assert.Zero(t, falseAlarms)
}

func BenchmarkDiagnose(b *testing.B) {
	runs := loadRuns(b, "testdata/runs.jsonl")
	for i := 0; b.Loop(); i++ {
		r := runs[i%len(runs)]
		Diagnose(r.Command, r.Output)
	}
}
