package importer

import (
	"fmt"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
)

func logged(number int, status, summary, fix string) string {
	return fmt.Sprintf("## [ERR-20260105-%03d] task\n**Status**: %s\n### Summary\n%s\n### Suggested Fix\n%s\n\n", number, status, summary, fix)
}

func TestOnlyLastingAdviceIsOffered(t *testing.T) {
	const lasting = "Always run `make db` before the integration tests."
	old := testenv.NewFolder(t)
	old.Write(trailPath, `{"entries": [], "watchlist": [{"issue": "Always use exec instead of read for files", "count": 3}]}`)
	old.Write(".learnings/LEARNINGS.md", "# Learnings\n\n## Watchlist\n- Restart the gateway before asking\n")
	old.Write(".learnings/ERRORS.md", logged(1, "resolved", "The tests timed out", lasting)+
		logged(2, "resolved", "The disk was full", "Delete the old logs in /var/log/app and restart the service.")+
		logged(3, "pending", "The call was refused", "Always use <the right command> instead of <the wrong command>.")+
		logged(4, "pending", "Brief description of what failed", "If identifiable, what might resolve this"))
	report := importFrom(t, testreview.New(t), Request{Source: old.Dir})
	assert.Equal(t, 5, report.Added, "all but the unfilled template are kept as entries")
	var offered []string
	for _, suggestion := range report.Lessons {
		offered = append(offered, suggestion.Text)
	}
	assert.Equal(t, []string{lasting}, offered)
}

func TestArchivesAreReadAndOmissionsStandApart(t *testing.T) {
	e := testreview.New(t)
	old := testenv.NewFolder(t)
	names := []string{"ERRORS.md", "ERRORS-OLD.md", "archive/2025/12.md", "learnings.2026-01.md", "examples.md", "ERRORS_TEMPLATE.md"}
	for i, name := range names {
		old.Write(".learnings/"+name, logged(i, "pending", "Trouble in "+name, "none"))
	}
	old.Write(".learnings/FEATURE_REQUESTS.md", "## [FEAT-YYYYMMDD-XXX] name\ntext\n")
	report := importFrom(t, e, Request{Source: old.Dir})
	assert.Equal(t, 4, report.Added)
	boilerplate := map[string]bool{}
	for _, skip := range report.Skipped {
		boilerplate[path.Base(skip.Source)] = skip.Boilerplate
	}
	assert.Equal(t, map[string]bool{"examples.md": false, "ERRORS_TEMPLATE.md": false, "FEATURE_REQUESTS.md:1": true}, boilerplate)

	old.Write(".learnings/archive/2026/01.md", old.Read(".learnings/ERRORS.md"))
	old.Write(".learnings/ERRORS.md", "# Errors\n")
	assert.Zero(t, importFrom(t, e, Request{Source: old.Dir}).Added, "an entry that moved to the archive is not new")
}
