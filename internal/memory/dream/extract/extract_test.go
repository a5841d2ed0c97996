package extract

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
		lines := strings.Split(marked, "\n")
		hit := map[int]bool{}
		for _, note := range Read(strings.ReplaceAll(marked, " @keep", "")) {
			isPlanted := strings.HasSuffix(lines[note.Last-1], "@keep")
			switch {
			case note.Reason != "" && isPlanted:
				t.Logf("missed (%d, %s): %s", note.Worth, note.Reason, note.Text)
			case note.Reason != "":
			case isPlanted && !hit[note.Last] && strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(lines[note.Last-1], " @keep"), ".。"), tail(note.Text)):
				right++
				kept++
				hit[note.Last] = true
			default:
				kept++
				t.Logf("junk (%d): %s", note.Worth, note.Text)
			}
		}
		found += len(hit)
		planted += strings.Count(marked, "@keep")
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
	for _, fixture := range []string{"noise.txt", "cued-noise.txt"} {
		_, kept, _, _ := score(t, fixture)
		assert.Zero(t, kept, fixture)
	}
}

func TestLogsInManyStyles(t *testing.T) {
	right, kept, found, planted := score(t, "styles.txt")
	assert.GreaterOrEqual(t, right*100, kept*90)
	assert.GreaterOrEqual(t, found*100, planted*85)
}

func TestKeepersThatNothingAnnounces(t *testing.T) {
	right, kept, found, planted := score(t, "unmarked.txt")
	assert.GreaterOrEqual(t, right*100, kept*90)
	assert.GreaterOrEqual(t, found*100, planted*80)
}

func kept(log string) (texts []string) {
	for _, note := range Read(log) {
		if note.Reason == "" {
			texts = append(texts, strings.TrimPrefix(note.Topic+": "+note.Text, ": "))
		}
	}
	return texts
}

func TestWhatIsKeptMakesSenseAlone(t *testing.T) {
	const rule = "Never deploy the billing service on Fridays."
	for log, want := range map[string][]string{
		"## Billing service\n- Runs on port 8080 behind the proxy":                           {"Billing service: Runs on port 8080 behind the proxy."},
		"## Morning\n- Runs on port 8080 behind the proxy":                                   nil,
		"- It must always be restarted after a deploy":                                       nil,
		"The importer is fragile. It must always be restarted after a deploy.":               {"The importer is fragile. It must always be restarted after a deploy."},
		"- 14:02 **Lesson:** never deploy the billing service on Fridays. Went home.":        {rule},
		"- Never deploy the billing\n  service on Fridays":                                   {rule},
		"user: may I?\nassistant: You must never do so:\n- Always ask first here\n\n" + rule: {rule},
		"## Lessons\n- **Small steps work** — Each one is easier for agents to check":        nil,
		"\x1b[32m-\u00a0" + rule + "\x1b[0m\x00":                                             {rule},
		"## Lessons\n- Always test thoroughly\n- Symptom: every upload silently fails":       nil,
		"- `4edc056` — Generate on click only, not when the tab opens":                       nil,
		"System: all good\n- " + rule:                                                        {rule},
		"```\nAlways pass the flag to it\n\n## Later\n" + rule:                               {rule},
		"## REM Sleep\n- Always drink tea before meetings\n## Work\n" + rule + " <!-- x -->": {rule},
	} {
		assert.Equal(t, want, kept(log), log)
	}
}

func TestALaterStatementOutdatesAnEarlierOne(t *testing.T) {
	for _, c := range []struct {
		earlier, later string
		outdates       bool
	}{
		{"Owner prefers npm for installs.", "Owner prefers pnpm for installs.", true},
		{"The standup is at 9:30 on weekdays.", "The standup is at 10:00 on weekdays.", true},
		{"Backups live on the old NAS.", "Backups now live on the Synology NAS.", true},
		{"测试库的端口是 5433。", "测试库的端口是 6432。", true},
		{"Worker 1 listens on port 81.", "Worker 2 listens on port 82.", false},
		{"The staging database listens on port 5433.", "The production database listens on port 5432.", false},
		{"Owner prefers short replies.", "Owner prefers metric units.", false},
		{"Backups live on the NAS.", "Backups now include the photo library.", false},
	} {
		assert.Equal(t, c.outdates, StatementOf(c.later).Outdates(StatementOf(c.earlier)), c.later)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# a\n- **Lesson:** `x`\n```\nuser: b\n> 教训：。\n<!--\n1、\n===\n|")
	f.Fuzz(func(t *testing.T, log string) {
		for _, note := range ReadAll(log) {
			require.True(t, 1 <= note.First && note.First <= note.Last && note.Last <= strings.Count(log, "\n")+1)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	content, err := os.ReadFile(filepath.Join("testdata", "unmarked.txt"))
	require.NoError(b, err)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		Read(string(content))
	}
}
