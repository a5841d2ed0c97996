// Package testhost lets the tests of a host state in a line what its payloads and transcripts amount to.
package testhost

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"hone/internal/external/hookio"
	"hone/internal/external/host"
	"hone/internal/external/transcript"
	"hone/internal/model/step"
)

// Event reads a hook's payload.
func Event(t *testing.T, agent *host.Profile, payload string) hookio.Event {
	t.Helper()
	e, err := agent.ReadEvent(strings.NewReader(payload))
	require.NoError(t, err, payload)
	return e
}

// Outcome describes the step in a hook's payload.
func Outcome(t *testing.T, agent *host.Profile, payload string) string {
	t.Helper()
	e := Event(t, agent, payload)
	if e.Unfinished {
		return e.Step.String() + ": unfinished"
	}
	return describe(e.Step)
}

// Steps describes each call and typed turn of a transcript.
func Steps(t *testing.T, agent *host.Profile, reader *transcript.Reader, lines ...string) (described []string) {
	t.Helper()
	for _, line := range lines {
		found, err := reader.Read([]byte(line), agent.ReadLine)
		require.NoError(t, err, line)
		for _, s := range found.Steps {
			if s.Kind == step.Call || s.Text != "" {
				described = append(described, describe(s))
			}
		}
	}
	return described
}

func describe(s step.Step) string {
	s.Unwrap()
	switch {
	case s.Kind == step.Turn:
		return "typed: " + step.Typed(s.Text)
	case s.Declined:
		return s.String() + ": declined"
	}
	return strings.TrimSpace(fmt.Sprintf("%s: %d %s", s.String(), s.Exit, s.Output))
}
