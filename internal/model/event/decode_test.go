package event_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/session"
)

func FuzzALineReadsAsItWouldWithTheStandardDecoder(f *testing.F) {
	for _, data := range []string{
		`{"id":"ERR-1","kind":"error","text":"部署 \u00e9\ud83d\ude00 \"x\"\n","at":"2026-03-02T23:30:00.5+08:00","exit":1,"tags":["a"],"claims":[{"text":"b"}]}`,
		`{"at":"2026-03-02T09:00:00Z","session":"s","command":"ls","later":{"field":[1.5e3,null,true]}}`,
		`{"id":"k3x9f2","edits":[{"path":"AGENTS.md","slots":[{"id":"k3x9f2","to":"- a"}]}],"grace_days":0}`,
		`{"status":"resolved","fix":"","tags":[]}`, `{"TEXT":"\ud800","text":null}`, "{\"text\":\"\xff\"}", `{"exit":1.0}`, `null`, `{"id":`,
	} {
		f.Add([]byte(`{"id":"a1","type":"entry.added","n":7,"at":"2026-03-02T09:00:00Z","origin":"user","data":` + data + "}\r\n"))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want event.Event
		got, err := event.Parse(line)
		if json.Unmarshal(line, &want) != nil || want.ID == "" || want.Type == "" {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		require.Equal(t, want, got)
		if len(got.Data) > 0 {
			samePayload[entry.Entry](t, got)
			samePayload[entry.Amendment](t, got)
			samePayload[session.Activity](t, got)
			samePayload[change.Proposal](t, got)
		}
	})
}

func samePayload[T any](t *testing.T, e event.Event) {
	t.Helper()
	var want T
	wantErr := json.Unmarshal(e.Data, &want)
	got, err := event.Payload[T](e)
	require.Equal(t, wantErr, err)
	require.Equal(t, want, got)
}
