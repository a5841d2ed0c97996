package textdiff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestApplyRedoesHunksOnlyWhereTheyFit(t *testing.T) {
	const before, after = "a\nb\nc\nd\ne\n", "a\nB\nc\nx\ny\ne\nf"
	for _, from := range []string{before, ""} {
		result, ok := Apply([]byte(from), Hunks([]byte(from), []byte(after)))
		assert.True(t, ok)
		assert.Equal(t, after, string(result))
	}
	for _, edited := range []string{"a\nb!\nc\nd\ne\n", "a\nb\nc!\nd\ne\n", "a\n", after} {
		_, ok := Apply([]byte(edited), Hunks([]byte(before), []byte(after)))
		assert.False(t, ok, "%q", edited)
	}
}
