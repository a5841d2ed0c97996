package shell

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStatementsAreAsWritten(t *testing.T) {
	for line, want := range map[string][]Statement{
		`cd "a b" && TZ=UTC timeout 5 go test 2>&1 | tail`: {{"cd", `"a b"`}, {"TZ=UTC", "timeout", "5", "go", "test"}, {"tail"}},
		`sed 's/  / /' $(ls) > out`:                        {{"sed", "'s/  / /'", "$(ls)", "> out"}},
		"python3 - <<EOF\nprint(1)\nEOF":                   {{"python3", "-"}},
		"export A=1; (make)":                               {{"export", "A=1"}, {"make"}},
	} {
		assert.Equal(t, want, Statements(line), line)
	}
}
