package pastcalls_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv/testworkspace"
	"hone/internal/loop/capture"
	"hone/internal/loop/pastcalls"
	"hone/internal/model/guard"
	"hone/internal/model/step"
	"hone/internal/store/projects"
)

func TestCallsAreJudgedWithTheirProjectAndTheWorkBeforeThem(t *testing.T) {
	e := testworkspace.New(t)
	project := e.W.Projects.Locate(projects.Trace{Dir: "/Users/someone/shop", Branch: "main"}).Project
	steps := []step.Step{
		{Action: step.Action{Command: "git commit -m before-any-edit"}},
		{Action: step.Action{Tool: "Read", Input: "/Users/someone/shop/gen/api.go"}},
		{Action: step.Action{Tool: "Edit", Input: "/Users/someone/shop/gen/api.go"}},
		{Action: step.Action{Command: "go test ./..."}, Exit: 1, Output: "FAIL"},
		{Action: step.Action{Command: "git commit -m untested"}},
		{Action: step.Action{Command: "go test ./..."}},
		{Action: step.Action{Command: "git commit -m tested"}},
	}
	for i := range steps {
		steps[i].Kind = step.Call
		steps[i].ID = fmt.Sprint(i)
		steps[i].Session = "s1"
		steps[i].Project = project
		steps[i].At = e.W.Now.Add(time.Duration(i-10) * time.Minute)
	}
	require.NoError(t, capture.Record(e.W, steps, &capture.Intake{}))

	check := guard.Check{Run: guard.List{"git commit"}, After: guard.List{"go test"}, Write: guard.List{"/gen/**"}}
	var stopped []string
	calls := 0
	require.NoError(t, pastcalls.Each(e.Reopen(), time.Time{}, func(call pastcalls.Call) {
		calls++
		if result := check.Judge(call.Parsed); result.Broken {
			stopped = append(stopped, result.Part)
		}
	}))
	assert.Equal(t, 6, calls)
	assert.Equal(t, []string{"gen/api.go", "git commit -m untested"}, stopped)
}
