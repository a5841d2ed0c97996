package transcript

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/step"
)

func TestAScheduledTurnIsKeptFromItsFirstFailure(t *testing.T) {
	r := NewReader("s")
	call := func(command string, exit int) {
		r.Emit(step.Step{Kind: step.Call, Action: step.Action{Command: command}, Exit: exit})
	}
	r.Prompt("", "[cron:7 digest] Never skip the weather.", User)
	call("date", 0)
	call("python x", 127)
	call("python3 x", 0)
	r.Prompt("", "[cron:7 digest] Never skip the weather.", User)
	call("date", 0)
	r.Prompt("", "hello", User)
	var got []string
	for _, s := range r.found.Steps {
		got = append(got, s.Session+" "+s.Command+s.Text)
	}
	assert.Equal(t, []string{"s:scheduled python x", "s:scheduled python3 x", "s hello"}, got)
	assert.Equal(t, 4, r.found.Scheduled)
}

func TestWhosePromptsAreKept(t *testing.T) {
	const brief = "<hone-brief>\nevidence"
	for name, c := range map[string]struct {
		prompts []string
		sender  Sender
		want    []string
	}{
		"a person's":                 {[]string{"a", "b"}, User, []string{"a", "b"}},
		"a script's":                 {[]string{"a"}, Script, nil},
		"a stranger's":               {[]string{"a"}, Other, nil},
		"hone's own call":            {[]string{brief, "go on"}, User, nil},
		"a brief pasted into a chat": {[]string{"a", brief, "b"}, User, []string{"a", "", "b"}},
	} {
		r := NewReader("s")
		for _, prompt := range c.prompts {
			r.Prompt("", prompt, c.sender)
		}
		var got []string
		for _, s := range r.found.Steps {
			got = append(got, s.Text)
		}
		assert.Equal(t, c.want, got, name)
	}
}
