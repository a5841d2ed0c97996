package dream

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hone/internal/app/setup"
	"hone/internal/loop/review"
	"hone/internal/store/workspace"
)

// BenchmarkNothingNew times the cycle's dream over three years of daily logs that it has seen.
func BenchmarkNothingNew(b *testing.B) {
	home := b.TempDir()
	b.Setenv("HOME", home)
	b.Setenv("XDG_CONFIG_HOME", home)
	dir := filepath.Join(home, "work")
	options := workspace.Options{Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), Warn: func(string) {}}
	require.NoError(b, os.MkdirAll(filepath.Join(dir, "memory"), 0o777))
	log := strings.Repeat("- 03:00 check: disk 41%, nothing due\n", 70) + "- Owner wants migrations reviewed before they run\n"
	for day := range 3 * 365 {
		name := options.Now.AddDate(0, 0, -day).Format(time.DateOnly) + ".md"
		require.NoError(b, os.WriteFile(filepath.Join(dir, "memory", name), []byte(log), 0o666))
	}
	_, err := setup.Init(setup.Request{Dir: dir}, options)
	require.NoError(b, err)
	w, err := workspace.Open(dir, options)
	require.NoError(b, err)
	defer w.Close()
	require.NoError(b, review.Update(w, func(d *review.Tx) error {
		first, err := Propose(d, Request{Routine: true})
		require.Equal(b, Opened, first.State)
		for err == nil && b.Loop() {
			_, err = Propose(d, Request{Routine: true})
		}
		return err
	}))
}
