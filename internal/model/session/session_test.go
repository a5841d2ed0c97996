package session_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/session"
)

func TestWhereSessionsEnd(t *testing.T) {
	midnight := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		id       string
		hours    []int
		reset    int
		sessions int
	}{
		"a long, busy chat":         {"chat", []int{0, 5, 10, 15, 20, 25}, -1, 1},
		"six hours of silence":      {"chat", []int{0, 1, 7, 8, 50}, -1, 3},
		"a reset":                   {"chat", []int{0, 1, 2}, 1, 2},
		"no id: one day, with gaps": {"", []int{0, 9, 23}, -1, 1},
		"no id: past midnight":      {"", []int{23, 24}, -1, 2},
	} {
		streams := map[string][]session.Mark{}
		for _, hour := range c.hours {
			at := midnight.Add(time.Duration(hour) * time.Hour)
			stream := session.Stream(c.id, at)
			streams[stream] = append(streams[stream], session.Mark{At: at, Reset: hour == c.reset})
		}
		keys := map[string]bool{}
		for stream, marks := range streams {
			for _, mark := range marks {
				keys[session.Split(stream, marks).At(mark.At).Key] = true
			}
		}
		assert.Len(t, keys, c.sessions, name)
	}
}
