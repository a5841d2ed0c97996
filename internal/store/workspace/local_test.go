package workspace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
)

func TestLocalStateChangesOnlyWhenItIsSaved(t *testing.T) {
	w := testworkspace.New(t).W
	numbers, err := w.Numbers([]string{"a", "b"})
	require.NoError(t, err)
	require.Equal(t, map[string]int{"a": 1, "b": 2}, numbers)

	for range 2 {
		local, err := w.Local()
		require.NoError(t, err)
		assert.Equal(t, 1, local.Numbers[w.Config.Ledger]["a"])
		local.Numbers[w.Config.Ledger]["a"] = 7
	}

	numbers, err = w.Numbers([]string{"c"})
	require.NoError(t, err)
	assert.Equal(t, 3, numbers["c"])
	local, err := w.Local()
	require.NoError(t, err)
	assert.Equal(t, numbers, local.Numbers[w.Config.Ledger])
}
