package clip

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoCharacterIsSplit(t *testing.T) {
	assert.Equal(t, "a部", Bytes("a部署", 6))
	assert.Equal(t, "a部署", Bytes("a部署", 70))
	assert.Equal(t, "a部…", Runes("a部署b", 3))
	assert.Equal(t, "a部署", Runes("a部署", 3))
}
