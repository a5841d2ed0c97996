package journal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/model/event"
	"hone/internal/model/session"
	"hone/internal/store/index"
)

func turnActivity(purpose string) index.Activity {
	return index.Activity{Type: event.Turn, Event: "turn", Activity: session.Activity{Purpose: purpose}}
}

func editActivity(files string) index.Activity {
	return index.Activity{Type: event.Run, Activity: session.Activity{Tool: "Edit", Input: files}}
}

func TestHowASummaryNamesATask(t *testing.T) {
	build := index.Activity{Type: event.Run, Activity: session.Activity{Command: "make"}}
	for want, activities := range map[string][]index.Activity{
		"Made 1 tool call: make":                             {turnActivity(""), build},
		"Changed a.go, b.go (3 tool calls: Edit, make)":      {turnActivity(""), editActivity("/p/a.go"), editActivity("/p/a.go, b.go"), build},
		"Changed a, b, c, d, and 2 more (1 tool call: Edit)": {turnActivity(""), editActivity("a, b, c, d, e, f")},
		"Build the site (1 tool call: make)":                 {turnActivity("Build the site"), build},
	} {
		assert.Equal(t, []string{want}, gather(activities).Tasks)
	}
}

func TestATaskTakesItsRequestFromTheStoreOfTurns(t *testing.T) {
	tasks := Tasks([]index.Activity{turnActivity(""), editActivity("a.go")}, Requests{"turn": "Rename it"})
	require.Len(t, tasks, 1)
	assert.Equal(t, "Rename it", tasks[0].Request)
}

func TestASummaryReadsBackAsItWasWritten(t *testing.T) {
	written := Summary{ID: "2026-03-02-001", Session: `a "b"`, Sections: Sections{Tasks: []string{"Moved it"}, Open: []string{"Renew", "Ask"}}}
	read := parseSummary(summaryPath(written.ID), written.Markdown())
	assert.Equal(t, written.Markdown(), read.Markdown())
	assert.Equal(t, written.Open, read.Open)
}
