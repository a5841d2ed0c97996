package strutil

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWholeWordsAreFound(t *testing.T) {
	for word, want := range map[string]bool{"pnpm": true, "npm": true, "yarn": true, "pm": false, "yar": false, "npm yarn": false, "": false} {
		assert.Equal(t, want, HasWord("pnpm npm yarn", word), word)
	}
}
