package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/graph"
	"hone/internal/transfer/export"
)

// old runs an old command line, whose words are parted by "|".
func (s *sandbox) old(line string) string {
	s.t.Helper()
	return s.hone(append([]string{"compat"}, strings.Split(line, "|")...)...)
}

func TestTheOldLearningLoop(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for range 3 {
		s.old("learn.py|--log|correction|Always quote prices with tax|--area|behavior|--priority|high|--pattern-key|style.tax")
		s.passDays(1)
	}
	e := ask[[]capture.Row](s, "list")[0]
	assert.Equal(t, "correction behavior high style.tax self_discovery", fmt.Sprint(e.Kind, " ", e.Area, " ", e.Priority, " ", e.PatternKey, " ", e.Source))
	assert.Contains(t, s.old("learn.py|--propose"), "+- Always quote prices with tax")
	assert.Contains(t, s.old("learn.py|--add-principle|Measure before tuning"), "MEMORY.md")
	s.hone("approve", "1")

	s.write("AGENTS.md", s.read("AGENTS.md")+"\nRun the linter.\n")
	s.old("learn.py|--record-change|AGENTS.md|Added the linter|Fewer red builds")
	assert.Contains(t, s.old("learn.py|--add-change|AGENTS.md|Nothing really|No reason"), "Logged")
	assert.Len(t, ask[[]review.ChangeView](s, "changes"), 2)

	first := ask[graph.Node](s, "compat", "learn.py", "--graph-node", "event", "The gateway fell over", "manual").ID
	second := ask[graph.Node](s, "compat", "learn.py", "--graph-node", "event", "The gateway fell over again", "manual").ID
	for _, step := range [][2]string{
		{"learn.py|--verify", "Fewer red builds"}, {"learn.py|--status", "correction"},
		{"learn.py|--score|8|7|9|8|7|fine", "7.8"}, {"learn.py|--trends|7", "7.8"},
		{"learn.py|--log-daily|Moved the weather script", "memory/2026-03-05.md"}, {"learn.py|--build-index", "up to date"},
		{"learn.py|--search-memory|weather", "Moved the"}, {"learn.py|--query-memory|weather", "Moved the"},
		{"learn.py|--graph-edge|" + first + "|" + second + "|led_to", "led_to"}, {"learn.py|--graph-query|type:event", "gateway"},
		{"learn.py|--graph-auto-link|" + first + "|quote prices", "edge"}, {"learn.py|--graph-rank|gateway", first},
		{"learn.py|--graph-dedup|0.5", second}, {"learn.py|--merge-nodes|" + first + "|" + second, "Merged"},
		{"reflect.py|--detect|不对，应该用 pnpm", "correction"}, {"reflect.py|--log|Renewed the certificate", "Noted"},
		{"reflect.py|--log|Send the invoice|failed|mail|server|refused", "ERR-"},
		{"reflect.py|--collect|--hours|1", "Renewed the certificate"}, {"reflect.py|--collect|failed", "mail server refused"},
		{"learn.py|--promote", "waiting"}, {"reflect.py|--log|Decided to keep the billing API on port 8443", "Noted"},
		{"dream.py|--dry-run|--days|3", "dry run"}, {"dream.py|--run", "port 8443"}, {"dream.py|--report", "2026-03-05"},
		{"skillgen.py|--scan|--min-recurrence|2|--days|9", "no skill to suggest"}, {"skillgen.py|--auto", "no skill to suggest"},
		{"migrate.py", "format"}, {"migrate.py|--migrate", "format"}, {"learn.py|--cycle", "waiting"},
		{"sync.py|status", "6 entries"}, {"sync.py|export|../backup.zip", "6 entries"}, {"sync.py|import|../backup.zip|--overwrite", "0 added, 0 changed, 6 already known"},
	} {
		assert.Contains(t, s.old(step[0]), step[1], step[0])
	}
	var trail export.Trail
	require.NoError(t, json.Unmarshal([]byte(s.old("learn.py|--trail")), &trail))
	assert.Equal(t, []int{6, 2, 1}, []int{trail.Stats.Entries, trail.Stats.Changes, trail.Stats.Scores})

	s.passDays(95)
	s.old("learn.py|--retention")
	assert.NotEmpty(t, ask[[]capture.Row](s, "list", "--status", "wont_fix"))
	s.fails(2, "compat", "learn.py", "--score", "11", "7", "9", "8", "7")
}

func TestTheOldLogsAndSkills(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.old("log_error.py|--command|npm install sharp|--error|permission denied|--fix|use pnpm")
	s.old("log_correction.py|--topic|date format|--wrong|month first|--correct|year first")
	s.old("log_best_practice.py|--category|git|--practice|Rebase before pushing|--reason|linear history")
	assert.Contains(t, s.old("check_memory.py|--command|npm install"), "use pnpm")
	assert.Contains(t, s.old("check_memory.py|--command|fix the date format of app.py"), "year first")

	s.old("generate_skill.py|--name|month-end|--trigger|invoice run|--desc|Run the invoice batch|--files|tools/run.py|--notes|Needs the VPN")
	assert.Contains(t, s.old("skillgen.py|--list"), "month-end")
	s.old("skillgen.py|--approve|month-end")
	assert.Contains(t, s.read("skills/month-end/SKILL.md"), "Needs the VPN")
	s.fails(1, "compat", "skillgen.py", "--approve", "month-end")
	assert.Contains(t, s.old("skillgen.py|--generate|"+ask[[]capture.Row](s, "list", "--kind", "error")[0].ID), "SKILL.md")

	s.old("extract-skill.sh|pnpm-setup|--dry-run")
	assert.NoDirExists(t, s.path("skills/pnpm-setup"))
	s.old("extract-skill.sh|pnpm-setup|--output-dir|drafts")
	assert.Contains(t, s.read("drafts/pnpm-setup/SKILL.md"), "name: pnpm-setup")
	s.fails(1, "compat", "extract-skill.sh", "pnpm-setup", "--output-dir", "drafts")
	s.fails(2, "compat", "extract-skill.sh", "x", "--output-dir", "../up")
}

func TestSelfImproversCommands(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("skills/self-improving-agent/learnings/errors.json", `[{"timestamp":"2026-03-01T10:00:00","error_type":"OSError","error_message":"disk full"}]`)
	s.write("learnings/recoveries.json", `[{"timestamp":"2026-03-01T10:01:00","recovery_method":"automatic_recovery"}]`)
	assert.Contains(t, s.old("learn-errors|--verbose"), "disk full")
	assert.Contains(t, s.old("learn-recoveries"), "automatic_recovery")
	assert.Len(t, ask[[]capture.Row](s, "compat", "learn"), 2)
	s.in("..").old("run|--workspace|" + s.dir)
	assert.Contains(t, s.old("review|--verbose"), "Total learnings: 2")
	s.old("export")
	assert.Contains(t, s.read("learnings_export.md"), "disk full")
}

func TestCandidatesFromTwoTasksMakeAProposal(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, task := range []string{"T1", "T2", "T2", "T3"} {
		summary := "simplify_and_harden:\n  task_id: " + task + "\n  learning_loop:\n    candidates:\n" +
			"      - pattern_key: harden.input_validation\n        pass: harden\n        suggested_rule: Validate request sizes before parsing them.\n"
		r := s.exec(summary, binary, "compat", "simplify_and_harden")
		require.Zero(t, r.code, r)
		s.write("../summary.yaml", summary)
		assert.Equal(t, 1, ask[capture.Intake](s, "ingest", "../summary.yaml").Known)
	}
	assert.Len(t, ask[[]capture.Row](s, "list"), 3)
	assert.Contains(t, s.old("learn.py|--propose"), "Validate request sizes")
}

func TestShimsKeepCronLinesWorking(t *testing.T) {
	t.Parallel()
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is not installed")
	}
	s := newWorkspace(t)
	s.write("scripts/learn.py", "print('old')\n")
	s.write("scripts/main.py", "print('another program')\n")
	cron := s.in("..")
	cron.hone("compat", "install", s.path("scripts"))
	cron.hone("compat", "install", s.path("scripts"))
	assert.Equal(t, []string{"print('old')\n", "print('another program')\n"}, []string{s.read("scripts/learn.py.orig"), s.read("scripts/main.py")})
	assert.NoFileExists(t, s.path("scripts/learn.py.orig2"))

	r := cron.exec("", python, s.path("scripts/learn.py"), "--log", "error", `It's "$HOME"`)
	require.Zero(t, r.code, r)
	assert.Contains(t, s.in("scripts").exec("", python, "-m", "self_improving_agent", "review").stdout, `It's "$HOME"`)
	assert.Equal(t, 2, cron.exec("", python, s.path("scripts/dream.py")).code)
	assert.Contains(t, s.exec("", s.path("scripts/extract-skill.sh"), "demo", "--dry-run").stdout, "name: demo")
}
