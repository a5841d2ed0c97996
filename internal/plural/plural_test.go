package plural_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/plural"
)

func TestCountsReadAsEnglish(t *testing.T) {
	assert.Equal(t, []string{"0 rules", "1 entry", "2 entries", "3 days"},
		[]string{plural.Of(0, "rule"), plural.Of(1, "entry"), plural.Of(2, "entry"), plural.Of(3, "day")})
}
