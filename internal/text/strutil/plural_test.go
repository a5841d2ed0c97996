package strutil_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/text/strutil"
)

func TestCountsReadAsEnglish(t *testing.T) {
	assert.Equal(t, []string{"0 rules", "1 entry", "2 entries", "3 days"},
		[]string{strutil.Plural(0, "rule"), strutil.Plural(1, "entry"), strutil.Plural(2, "entry"), strutil.Plural(3, "day")})
}
