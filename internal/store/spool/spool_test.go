package spool

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func waiting(t *testing.T, q Queue) []string {
	t.Helper()
	names, err := q.Waiting()
	require.NoError(t, err)
	return names
}

func TestAnItemWaitsUntilItIsRemoved(t *testing.T) {
	q := Queue(filepath.Join(t.TempDir(), "spool"))
	assert.False(t, q.Holds(1))
	require.NoError(t, q.Add(Item{Shown: []string{"abc123"}}))
	assert.True(t, q.Holds(1))
	assert.False(t, q.Holds(2))
	names := waiting(t, q)
	item, err := q.Read(names[0])
	require.NoError(t, err)
	assert.Equal(t, []string{"abc123"}, item.Shown)
	require.NoError(t, q.Remove(names...))
	assert.Empty(t, waiting(t, q))
}

func TestADamagedItemIsSetAside(t *testing.T) {
	q := Queue(filepath.Join(t.TempDir(), "spool"))
	require.NoError(t, q.Add(Item{}))
	name := waiting(t, q)[0]
	require.NoError(t, os.WriteFile(filepath.Join(string(q), name), []byte(`{"step":`), 0o666))
	_, err := q.Read(name)
	require.ErrorIs(t, err, ErrDamaged)
	require.NoError(t, q.SetAside(name))
	assert.Empty(t, waiting(t, q))
	assert.Equal(t, []string{name}, waiting(t, q.Damaged()))
}

func TestSweepRemovesOnlyAbandonedDrafts(t *testing.T) {
	q := Queue(t.TempDir())
	files := []struct {
		name string
		age  time.Duration
		kept bool
	}{{"old.new", 2 * time.Hour, false}, {"young.new", time.Minute, true}, {"old.json", 2 * time.Hour, true}}
	for _, file := range files {
		path := filepath.Join(string(q), file.name)
		require.NoError(t, os.WriteFile(path, nil, 0o666))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-file.age)))
	}
	require.NoError(t, q.Sweep())
	for _, file := range files {
		_, err := os.Stat(filepath.Join(string(q), file.name))
		assert.Equal(t, file.kept, err == nil, file.name)
	}
}
