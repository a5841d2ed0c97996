package search

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hone/internal/text/secret"
)

func TestPeriodIn(t *testing.T) {
	for text, want := range map[string]string{
		"memory/2026-03-02-standup.md": "2026-03-02 2026-03-03",
		"memory/2026/03/02.md":         "2026-03-02 2026-03-03",
		"log_20260302.txt":             "2026-03-02 2026-03-03",
		"2026年3月2日":                    "2026-03-02 2026-03-03",
		"on the 2nd of March, 2026?":   "2026-03-02 2026-03-03",
		"Mar. 2, 2026":                 "2026-03-02 2026-03-03",
		"in September 2026":            "2026-09-01 2026-10-01",
		"2026-02-31":                   "2026-02-01 2026-03-01",
		"2026.4.10":                    "",
		"port 20261399":                "",
	} {
		got := ""
		if p, found := periodIn(text); found {
			got = p.start.Format(time.DateOnly) + " " + p.end.Format(time.DateOnly)
		}
		assert.Equal(t, want, got, text)
	}
}

// Whatever is taken out of a file, every line that is left must be where the file has it.
func FuzzFileDocuments(f *testing.F) {
	for _, seed := range []string{
		"a\n<!-- hone:begin -->\n<!-- hone:k3x9f2 -->\n- rule\n<!-- /hone:k3x9f2 -->\n<!-- hone:end -->\nb\n",
		"<!-- status: superseded -->\n\n- old\n  more\n- new\n- older (status: superseded)\n<!-- status: superseded -->",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.Map(func(r rune) rune {
			if r != '\n' && (r < ' ' || r > '~') {
				return -1
			}
			return r
		}, text)
		secrets := new(secret.Scanner)
		lines := strings.Split(redactInPlace(text, secrets), "\n")
		assert.Len(t, lines, strings.Count(text, "\n")+1)
		documents, _ := fileDocuments(file{name: "USER.md", kind: Preference}, []byte(text), time.Time{}, secrets)
		for _, d := range documents {
			for i, line := range strings.Split(d.Text, "\n") {
				assert.Contains(t, lines[d.Line-1+i], line)
			}
		}
	})
}
