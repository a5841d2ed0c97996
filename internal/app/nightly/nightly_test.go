package nightly

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
)

func at(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

func TestWhenACycleIsOverdue(t *testing.T) {
	var never time.Time
	for name, c := range map[string]struct {
		now, asked, last time.Time
		want             bool
	}{
		"asked for today":             {at(10, 15), at(10, 9), never, false},
		"the first night was missed":  {at(11, 9), at(10, 15), never, true},
		"an earlier release's job":    {at(10, 9), never, never, true},
		"it ran last night":           {at(11, 2), at(1, 9), at(10, 4), false},
		"yesterday's session ran it":  {at(11, 8), at(1, 9), at(10, 9), true},
		"the job runs in the evening": {at(11, 9), at(1, 9), at(10, 22), false},
		"the clock was ahead":         {at(11, 9), at(1, 9), at(25, 9), true},
	} {
		assert.Equal(t, c.want, isOverdue(c.now, c.asked, c.last), name)
	}
}

func TestOneOfManySessionsStartsTheCycle(t *testing.T) {
	testenv.Home(t)
	claims := func(now time.Time) int32 {
		var count atomic.Int32
		var group sync.WaitGroup
		for range 16 {
			group.Go(func() {
				mine, err := Claim(now)
				assert.NoError(t, err)
				if mine {
					count.Add(1)
				}
			})
		}
		group.Wait()
		return count.Load()
	}
	assert.Zero(t, claims(at(10, 9)), "nobody asked for it")

	require.NoError(t, os.MkdirAll(filepath.Dir(LogFile()), 0o777))
	require.NoError(t, os.WriteFile(path("installs.json"), []byte(`{"nightly":"cron"}`), 0o666))
	assert.EqualValues(t, 1, claims(at(10, 9)))
	require.NoError(t, NoteStart(at(11, 4)))
	assert.Zero(t, claims(at(11, 9)), "the scheduler ran it")
}
