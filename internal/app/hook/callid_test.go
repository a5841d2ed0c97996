package hook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/step"
)

func TestWhichCallOfATranscriptAHookSaw(t *testing.T) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	build := step.Action{Command: "make"}
	failedAfter := func(wait time.Duration) listedCall {
		return listedCall{action: build, at: now.Add(wait), finished: true, failed: true}
	}
	for name, c := range map[string]struct {
		listed []listedCall
		want   int
	}{
		"the nearest":           {[]listedCall{failedAfter(-3 * time.Second), failedAfter(time.Second), failedAfter(time.Minute)}, 1},
		"only an earlier run":   {[]listedCall{failedAfter(-time.Minute)}, -1},
		"a success":             {[]listedCall{{action: build, at: now, finished: true}}, -1},
		"another command":       {[]listedCall{{action: step.Action{Command: "make all"}, at: now}}, -1},
		"no result written yet": {[]listedCall{failedAfter(-time.Hour), {action: build, at: now.Add(-time.Minute)}}, 1},
	} {
		assert.Equal(t, c.want, nearestLike(step.Step{Action: build, At: now, Exit: 2}, c.listed), name)
	}
}
