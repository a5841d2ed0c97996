package future_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/store/future"
)

func TestWorkRunsOnceAndBeforeItIsWaitedFor(t *testing.T) {
	started := make(chan bool, 2)
	runs := 0
	wait := future.Start(func() int {
		started <- true
		runs++
		return runs
	})
	<-started
	assert.Equal(t, []int{1, 1}, []int{wait(), wait()})
}

func TestAFailureOrAPanicReachesTheCaller(t *testing.T) {
	failure := errors.New("no")
	text, err := future.Try(func() (string, error) { return "part", failure })()
	assert.Equal(t, "part", text)
	assert.ErrorIs(t, err, failure)
	wait := future.Start(func() int { panic("broken") })
	assert.PanicsWithValue(t, "broken", func() { wait() })
}
