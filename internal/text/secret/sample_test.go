package secret

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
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

// The sample was written by a model. Its invented secrets are stored backwards and apart, so that no scanner takes them for real.
func TestQualityOfRedactionOnASample(t *testing.T) {
	content, err := os.ReadFile("testdata/sample.jsonl")
	require.NoError(t, err)
	var secrets, missed, ordinary, changed int
	for line := range bytes.Lines(content) {
		var sample struct{ Text, Reversed string }
		require.NoError(t, json.Unmarshal(line, &sample))
		letters := []rune(sample.Reversed)
		slices.Reverse(letters)
		secret := string(letters)
		text := sample.Text
		if secret != "" {
			text = strings.ReplaceAll(text, "§", secret)
		}
		redacted := builtIn.Redact(text)
		if secret == "" {
			ordinary++
			if redacted != text {
				changed++
				t.Logf("changed: %q", redacted)
			}
			continue
		}
		secrets++
		if survives(secret, text, redacted) {
			missed++
			t.Logf("missed %q: %q", secret, redacted)
		}
	}
	t.Logf("%d of %d secrets redacted; %d of %d ordinary lines changed", secrets-missed, secrets, changed, ordinary)
	assert.LessOrEqual(t, missed*50, secrets)
	assert.LessOrEqual(t, changed*50, ordinary)
}
