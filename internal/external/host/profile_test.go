package host

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHostIsPresentByItsFolderOrItsProgram(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	home := filepath.Join(dir, "settings")
	profile := &Profile{Program: "agent", Home: func() string { return home }}
	assert.False(t, profile.IsPresent())

	require.NoError(t, os.Mkdir(home, 0o777))
	assert.True(t, profile.IsPresent())

	require.NoError(t, os.Remove(home))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "agent"), []byte("#!/bin/sh\n"), 0o777))
	assert.True(t, profile.IsPresent())
}
