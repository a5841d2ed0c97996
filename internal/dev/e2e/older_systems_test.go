package e2e

import (
	"archive/zip"
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestQueryingMemoryPrintsOnlyItsTopic(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.old("learn.py|--add-principle|Measure before tuning")
	s.old("learn.py|--log-daily|Heavy rain is due on Friday")

	found := s.old("learn.py|--query-memory|weather")
	assert.Contains(t, found, "Heavy rain")
	assert.NotContains(t, found, "Measure before tuning")
}

func TestAZipExportSparesAnOlderSystemsBackup(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var theirs bytes.Buffer
	archive := zip.NewWriter(&theirs)
	trail, err := archive.Create("memory/.learning-trail.json")
	require.NoError(t, err)
	_, err = trail.Write([]byte(`{"version": 3, "entries": [{"summary": "Only this zip has it"}]}`))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	s.write("../theirs.zip", theirs.String())

	s.fails(3, "export", "--format", "zip", "../theirs.zip")
	assert.Equal(t, theirs.String(), s.read("../theirs.zip"))

	s.hone("export", "--format", "zip", "../ours.zip")
	s.hone("export", "--format", "zip", "../ours.zip")
}
