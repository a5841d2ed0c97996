package detect

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAsksToRemember(t *testing.T) {
	for _, text := range []string{
		"Remember this", "great, remember this for next time!", "please remember these deploy steps", "Save that as a skill",
		"remember how we did that", "很好，记住这个流程", "把这个记下来", "存成技能吧",
	} {
		assert.True(t, AsksToRemember(text), text)
	}
	for _, text := range []string{
		"remember this: I use tabs", "Remember that the API is on 8443", "do you remember this?", "I remember this.",
		"don't save this as a skill", "记住这个：我用 pnpm", "which skill does that?",
	} {
		assert.False(t, AsksToRemember(text), text)
	}
}
