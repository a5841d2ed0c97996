package strutil

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoCharacterIsSplit(t *testing.T) {
	assert.Equal(t, "a部", ClipBytes("a部署", 6))
	assert.Equal(t, "a部署", ClipBytes("a部署", 70))
	assert.Equal(t, "a部…", ClipRunes("a部署b", 3))
	assert.Equal(t, "a部署", ClipRunes("a部署", 3))
}
