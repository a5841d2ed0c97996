package audit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/loop/audit"
	"hone/internal/loop/ingest"
)

// TestQualityOfAudit prints each finding on $HONE_DATA/histories, since whether one is true is for a reader to judge.
func TestQualityOfAudit(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Data(t, "histories"), "*", "*.md.txt"))
	require.NoError(t, err)
	var found strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		s := newScene(t)
		s.Write("CLAUDE.md", string(content))
		beforeTheHistory := s.ago(3650)
		require.NoError(t, os.Chtimes(s.Path("CLAUDE.md"), beforeTheHistory, beforeTheHistory))
		s.Remove("AGENTS.md")
		s.PassDays(365)
		_, err = ingest.Run(s.W, ingest.Request{Paths: []string{filepath.Join(filepath.Dir(file), "sessions")}})
		require.NoError(t, err)
		report, _ := s.audit(audit.Request{})
		t.Logf("%s: can check %d of %d", filepath.Base(filepath.Dir(file)), len(report.Checked()), len(report.Instructions))
		for _, finding := range report.Findings() {
			t.Logf("  line %d: %s", finding.Line, finding.Summary)
			found.WriteString(finding.Text + "\n")
		}
	}
	assert.Contains(t, found.String(), "Always prefix commands with `rtk`")
}
