package e2e

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReadmesTourShowsTheMainJob(t *testing.T) {
	t.Parallel()
	script, err := filepath.Abs("../../docs/tour.sh")
	require.NoError(t, err)

	r := newFolder(t).with("HONE_BINARY="+binary).exec("", "sh", script)

	require.Zero(t, r.code, r.String())
	assert.Contains(t, r.stdout, "\n+- When `npm install` fails, use `pnpm install`.\n")
	assert.Contains(t, r.stdout, "Revert \"When `npm install` fails")
	assert.Contains(t, r.stdout, "Nothing is waiting for you.")
}
