package background_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/background"
)

func TestWorkRunsOnceAndBeforeItIsWaitedFor(t *testing.T) {
	started, runs := make(chan bool, 2), 0
	wait := background.Start(func() int { started <- true; runs++; return runs })
	<-started
	assert.Equal(t, []int{1, 1}, []int{wait(), wait()})
}

func TestAFailureOrAPanicReachesTheCaller(t *testing.T) {
	failure := errors.New("no")
	text, err := background.Try(func() (string, error) { return "part", failure })()
	assert.Equal(t, "part", text)
	assert.ErrorIs(t, err, failure)
	wait := background.Start(func() int { panic("broken") })
	assert.PanicsWithValue(t, "broken", func() { wait() })
}
