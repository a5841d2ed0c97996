package verify

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/model/step"
)

func TestAStoredTimelineEqualsOneReadAfresh(t *testing.T) {
	w := testworkspace.New(t).W
	call := func(hoursAgo time.Duration, session, command string, exit int) step.Step {
		return step.Step{
			Kind: step.Call, At: w.Now.Add(-hoursAgo * time.Hour), Session: session,
			Action: step.Action{Command: command}, Exit: exit, Output: "sh: " + command + ": command not found",
		}
	}
	for _, c := range []struct {
		name  string
		steps []step.Step
	}{
		{"the first steps", []step.Step{call(50, "a", "make", 0), call(49, "a", "yarn", 127)}},
		{"nothing new", nil},
		{"later steps", []step.Step{call(40, "a", "yarn", 127), call(30, "b", "make", 0)}},
		{"a step that arrives late", []step.Step{call(45, "c", "just", 127)}},
		{"a step that is still to come", []step.Step{call(-5, "b", "make", 0), call(1, "b", "make", 0)}},
	} {
		require.NoError(t, capture.Record(w, c.steps, &capture.Intake{}))
		stored, err := readTimeline(w.Index, w.Now)
		require.NoError(t, err)
		afresh := &timeline{names: names{"": 0}}
		require.NoError(t, afresh.readOn(w.Index, w.Now))
		require.NotEmpty(t, afresh.moments)
		assert.Equal(t, afresh.moments, stored.moments, c.name)
		assert.Equal(t, afresh.names, stored.names, c.name)
		assert.Len(t, stored.sessions, len(afresh.sessions), c.name)
	}
}
