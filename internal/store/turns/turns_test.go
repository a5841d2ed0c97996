package turns

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/session"
)

func newStore(t *testing.T, forgotten map[string]bool) *Store {
	t.Helper()
	unlocked := func(write func() error) error { return write() }
	path := filepath.Join(t.TempDir(), "turns", "a.jsonl")
	return New(path, unlocked, func() (map[string]bool, error) { return forgotten, nil })
}

func turnAt(id string, minute int) Turn {
	return Turn{ID: id, At: time.Date(2026, 3, 2, 9, minute, 0, 0, time.UTC), Text: "说 <" + id + ">\n  twice"}
}

func all(t *testing.T, s *Store) []Turn {
	t.Helper()
	turns, err := s.All()
	require.NoError(t, err)
	return turns
}

func TestEachTurnComesBackOnceAndInOrder(t *testing.T) {
	s := newStore(t, nil)
	assert.Empty(t, all(t, s))
	require.NoError(t, s.Add(turnAt("b", 2), turnAt("a", 1)))
	require.NoError(t, s.Add(turnAt("b", 2)))
	assert.Equal(t, []Turn{turnAt("a", 1), turnAt("b", 2)}, all(t, s))
	if info, _ := os.Stat(s.path); runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, info.Mode().Perm())
	}
}

func TestHalfALineCostsNoOtherTurn(t *testing.T) {
	s := newStore(t, nil)
	require.NoError(t, s.Add(turnAt("a", 1)))
	_, err := s.appendLines([]byte(`{"id":"b","te`))
	require.NoError(t, err)
	require.NoError(t, s.Add(turnAt("c", 3)))
	assert.Equal(t, []Turn{turnAt("a", 1), turnAt("c", 3)}, all(t, s))
}

func TestAForgottenTurnIsHiddenAndChangesTheStamp(t *testing.T) {
	forgotten := map[string]bool{}
	s := newStore(t, forgotten)
	require.NoError(t, s.Add(turnAt("a", 1), turnAt("b", 2)))
	stamp := s.Stamp()
	assert.Equal(t, stamp, s.Stamp())
	forgotten[session.EntryEvent("a")] = true
	assert.Equal(t, []Turn{turnAt("b", 2)}, all(t, s))
	assert.NotEqual(t, stamp, s.Stamp())
}

func TestPastTheBoundTheOldestGo(t *testing.T) {
	s := newStore(t, nil)
	s.maxBytes = 2000
	require.NoError(t, s.Add(turnAt("newest", 59)))
	for minute := range 40 {
		turn := turnAt(fmt.Sprint(minute), minute)
		turn.Text = strings.Repeat("x", 100)
		require.NoError(t, s.Add(turn))
		info, err := os.Stat(s.path)
		require.NoError(t, err)
		require.LessOrEqual(t, info.Size(), s.maxBytes)
	}
	kept := all(t, s)
	require.Greater(t, len(kept), 5)
	assert.Equal(t, "newest", kept[len(kept)-1].ID)
	assert.Equal(t, fmt.Sprint(41-len(kept)), kept[0].ID)
}

func TestEvidenceIDs(t *testing.T) {
	assert.Equal(t, "t0123abcd", EvidenceID("0123abcdef99"))
	for given, want := range map[string]bool{
		"t0123abcd": true, "T0123ABCD": true, "t0123abcdef99": true,
		"t0123": false, "0123abcd": false, "ERR-20260302-7K3Q9F": false, "t0123abc%": false,
	} {
		_, ok := IDPrefix(given)
		assert.Equal(t, want, ok, given)
	}
}
