package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/app/cycle"
)

func TestAMissingCycleIsAWarning(t *testing.T) {
	e := withRule(t)
	statusAfter := func(days int) Level {
		w := e.Reopen()
		w.Now = w.Now.AddDate(0, 0, days)
		finding, err := (&checkRun{w: w}).lastCycle()
		require.NoError(t, err)
		return finding.Status
	}
	assert.Equal(t, OK, statusAfter(1))
	assert.Equal(t, Warning, statusAfter(3), "none has run")

	_, err := cycle.Run(e.Reopen())
	require.NoError(t, err)
	assert.Equal(t, OK, statusAfter(3))
	writeInstalls(t, []byte(`{"nightly":"cron"}`))
	assert.Equal(t, Warning, statusAfter(3), "one was asked for each night")
}
