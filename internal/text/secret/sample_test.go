package secret

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// survives reports whether a secret, or eight bytes of it in a row, are still in a text where the secret alone had them.
func survives(secret, original, redacted string) bool {
	const piece = 8
	rest := strings.ReplaceAll(original, secret, "")
	for at := 0; at == 0 || at+piece <= len(secret); at++ {
		part := secret[at:min(len(secret), at+piece)]
		if strings.Count(redacted, part) > strings.Count(rest, part) {
			return true
		}
	}
	return false
}

func TestQualityOfRedactionOnASample(t *testing.T) {
	content, err := os.ReadFile("/tmp/secrets/fresh/set.jsonl")
	require.NoError(t, err)
	var secrets, missed, ordinary, changed int
	for line := range bytes.Lines(content) {
		var sample struct{ Text, Secret string }
		require.NoError(t, json.Unmarshal(line, &sample))
		redacted := builtIn.Redact(sample.Text)
		if sample.Secret == "" {
			ordinary++
			if redacted != sample.Text {
				changed++
				t.Logf("changed: %q", redacted)
			}
			continue
		}
		secrets++
		if survives(sample.Secret, sample.Text, redacted) {
			missed++
			t.Logf("missed %q: %q", sample.Secret, redacted)
		}
	}
	t.Logf("%d of %d secrets redacted; %d of %d ordinary lines changed", secrets-missed, secrets, changed, ordinary)
	assert.LessOrEqual(t, missed*10, secrets)
	assert.LessOrEqual(t, changed*50, ordinary)
}
