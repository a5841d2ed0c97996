package importer

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
	"hone/internal/problem"
)

const (
	trailPath = "memory/.learning-trail.json"
	dailyLog  = "memory/2026-02-01.md"
	oneEntry  = `{"entries": [{"id": "LRN-20260201-001", "summary": "Staging is read-only", "logged": "2026-02-01"}]}`
)

func importFrom(t *testing.T, e *testreview.Env, request Request) *Report {
	t.Helper()
	report, err := Run(e.Reopen(), request)
	require.NoError(t, err)
	return report
}

func TestImportingTwiceAddsNothingAndARejectedProposalStaysAway(t *testing.T) {
	e := testreview.New(t)
	old := testenv.NewFolder(t)
	old.Write(trailPath, oneEntry)
	old.Write(dailyLog, "Shipped the banner.\n")
	old.Write("memory/preferences.json", `{"language": "French"}`)
	old.Write("memory/skills/deploy.md", "---\nname: deploy\ndescription: Deploys the shop.\n---\n1. `make deploy`\n")

	first := importFrom(t, e, Request{Source: old.Dir})
	assert.Equal(t, 1, first.Added)
	added := Tally{Added: 1}
	assert.Equal(t, []Count{{"memory file", added}, {"preference", added}, {"skill", added}}, first.Counts())
	assert.NoFileExists(t, e.Path("USER.md"), "guidance waits for approval")
	for _, opened := range first.Proposals {
		e.Reject(opened.ID)
	}

	second := importFrom(t, e, Request{Source: old.Dir})
	assert.Zero(t, second.Added)
	known := Tally{Known: 1}
	assert.Equal(t, []Count{{"memory file", known}, {"preference", known}, {"skill", known}}, second.Counts())
	assert.Empty(t, e.View().Waiting())
}

func TestAnOldRuleIsProposedOnlyIfItWasInForce(t *testing.T) {
	const rule = "Install packages with pnpm."
	for _, c := range []struct {
		name, outcome, oldFile string
		proposed               bool
	}{
		{"in its file", "", "- " + rule + "\n", true},
		{"deleted from its file", "", "# Memory\n", false},
		{"reverted", "reverted", "- " + rule + "\n", false},
		{"given up on, but left in its file", "auto_reverted", "- " + rule + "\n", true},
		{"no file to check", "", "", true},
		{"given up on, and no file to check", "auto_reverted", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			old := testenv.NewFolder(t)
			old.Write(trailPath, fmt.Sprintf(`{"changes": [{"id": "change-20260201-1", "type": "pattern_promotion",
				"target": "MEMORY.md", "change": %q, "outcome": %q}]}`, rule, c.outcome))
			if c.oldFile != "" {
				old.Write("MEMORY.md", c.oldFile)
			}
			report := importFrom(t, testreview.New(t), Request{Source: old.Dir})
			assert.Equal(t, 1, report.Changes.Added, "its history is kept either way")
			assert.Equal(t, c.proposed, len(report.Proposals) == 1)
		})
	}
}

func TestADailyLogIsReplacedOnlyOnRequest(t *testing.T) {
	e := testreview.New(t)
	e.Write(dailyLog, "Ours.\n")
	old := testenv.NewFolder(t)
	old.Write(trailPath, oneEntry)
	old.Write(dailyLog, "\ufeffTheirs.\r\npassword: hunter2x9\r\n")

	report := importFrom(t, e, Request{Source: old.Dir})
	assert.Contains(t, fmt.Sprint(report.Skipped), "--overwrite replaces it")
	assert.Equal(t, "Ours.\n", e.Read(dailyLog))

	importFrom(t, e, Request{Source: old.Dir, Overwrite: true})
	assert.Equal(t, "Theirs.\npassword: [REDACTED:password]\n", e.Read(dailyLog))
}

func TestZipMembersThatAreNotUnpacked(t *testing.T) {
	skipped := map[string]string{
		"memory/../AGENTS.md": "unsafe path",
		"memory/CLAUDE.md":    "a guidance file, not a log",
		"run.sh":              "not part of a backup",
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range []string{dailyLog, "memory/../AGENTS.md", "memory/CLAUDE.md", "run.sh"} {
		member, err := archive.Create(name)
		require.NoError(t, err)
		fmt.Fprint(member, "From the zip.\n")
	}
	require.NoError(t, archive.Close())
	old := testenv.NewFolder(t)
	old.Write("backup.zip", packed.String())

	e := testreview.New(t)
	report := importFrom(t, e, Request{Source: old.Path("backup.zip")})
	for name, reason := range skipped {
		assert.Contains(t, fmt.Sprint(report.Skipped), reason, name)
	}
	assert.Equal(t, "?? "+dailyLog, e.Git("status", "--porcelain", "--untracked-files=all"))
}

func TestSourcesThatCannotBeImported(t *testing.T) {
	e := testreview.New(t)
	old := testenv.NewFolder(t)
	old.Write("cut.zip", "PK\x03\x04")
	old.Write("project/errors.json", `{"404": "Not found"}`)
	for name, want := range map[string]string{
		"missing": "there is no such file or folder",
		"cut.zip": "it may be cut short",
		"project": "no file of an older system",
	} {
		_, err := Run(e.Reopen(), Request{Source: old.Path(name)})
		require.Error(t, err, name)
		assert.Contains(t, problem.Explain(err), want, name)
	}
}
