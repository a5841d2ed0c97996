package export

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/dev/testenv/testreview"
	"hone/internal/loop/capture"
	"hone/internal/transfer/importer"
)

var npmError = capture.Note{Kind: "error", Text: "npm cannot install", Command: "npm install", Fix: "pnpm install"}

func TestAnExportImportsWholeAndOnce(t *testing.T) {
	source := testreview.New(t)
	source.Log(npmError)
	for format, name := range map[Format]string{Learnings: "logs", JSON: "all.json", Zip: "backup.zip"} {
		t.Run(string(format), func(t *testing.T) {
			request := importer.Request{Source: testenv.NewFolder(t).Path(name)}
			_, err := Write(source.View(), format, request.Source)
			require.NoError(t, err)

			other := testreview.New(t)
			_, err = importer.Run(other.W, request)
			require.NoError(t, err)
			records, err := other.W.Index.Entries(false)
			require.NoError(t, err)
			require.Len(t, records, 1)
			r := records[0]
			got := capture.Note{Kind: string(r.Kind), Text: r.Text, Command: r.Command, Fix: r.Fix}
			assert.Equal(t, npmError, got)

			report, err := importer.Run(source.Reopen(), request)
			require.NoError(t, err)
			assert.Zero(t, report.Added, "the source knows its own entry")
		})
	}
}

func TestOnlyAnEarlierExportIsReplaced(t *testing.T) {
	e := testreview.New(t)
	e.Log(npmError)
	for _, format := range Formats() {
		folder := testenv.NewFolder(t)
		file := "out"
		if format == Learnings {
			file = "out/.learnings/ERRORS.md"
		}
		for range 2 {
			_, err := Write(e.View(), format, folder.Path("out"))
			require.NoError(t, err, format)
		}
		folder.Write(file, "My own notes.\n")
		_, err := Write(e.View(), format, folder.Path("out"))
		assert.ErrorContains(t, err, "holds text that no export wrote", format)
		assert.Equal(t, "My own notes.\n", folder.Read(file), format)
	}
}

func TestAnExportedLogThatWasAddedToIsNotReplaced(t *testing.T) {
	e := testreview.New(t)
	e.Log(npmError)
	folder := testenv.NewFolder(t)
	_, err := Write(e.View(), Learnings, folder.Dir)
	require.NoError(t, err)
	const log = ".learnings/ERRORS.md"
	folder.Write(log, folder.Read(log)+"\n## [ERR-20260303-001] build\n### Summary\nThe linker ran out of memory.\n")

	_, err = Write(e.View(), Learnings, folder.Dir)
	assert.ErrorContains(t, err, "holds text that no export wrote")
}

func TestABackupRedactsSecrets(t *testing.T) {
	e := testreview.New(t)
	e.Write("memory/2026-03-01.md", "password: hunter2x9\n")
	content, err := Render(e.View(), Zip)
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	log, err := fs.ReadFile(archive, "memory/2026-03-01.md")
	require.NoError(t, err)
	assert.Equal(t, "password: [REDACTED:password]\n", string(log))
}

func TestOnlyRulesInForceAreListedAsGuidance(t *testing.T) {
	e := testreview.New(t)
	e.Approve(e.ProposeRule("Install packages with pnpm."))
	e.Revert(e.Approve(e.ProposeRule("Ask before deleting a branch.")))

	trail, err := TrailOf(e.View())
	require.NoError(t, err)
	assert.Equal(t, []string{"Install packages with pnpm."}, trail.Principles)
	assert.Equal(t, 1, trail.Stats.Reverted)

	report, err := Render(e.View(), Report)
	require.NoError(t, err)
	assert.Contains(t, string(report), "\n- Install packages with pnpm. (AGENTS.md")
	assert.NotContains(t, string(report), "\n- Ask before")
}
