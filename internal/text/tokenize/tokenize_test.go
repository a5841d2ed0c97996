package tokenize

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"Installing packages.":   "instal packag",
		"it broke; she's gone":   "it break she go",
		"src/lib/i18n.ts":        "src lib i18n ts i18n.ts src/lib/i18n.ts",
		`lib\a.go:7`:             "lib a go 7 a.go lib/a.go lib/a.go:7",
		"@scope/pkg":             "scope pkg scope/pkg",
		"atomic_write_json()":    "atom write json atomic_write_json",
		"v2026.4.10.":            "2026 4 10 2026.4.10",
		"readHTTPBody URLs":      "read http bodi readhttpbodi url",
		"C++ or C#":              "c++ or c#",
		"wait...what":            "wait what",
		"Café ＡＰＩ":               "cafe api",
		"用pnpm安装":                "用 pnpm 安 安装 装",
		"날씨가":                    "날 날씨 씨 씨가 가",
		"ﾃﾞｰﾀ":                   "デ デー ー ータ タ",
		"\"*( \xff \u2764\ufe0f": "",
	} {
		var got []string
		for _, term := range new(Cutter).Cut(text) {
			got = append(got, term.Text)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func FuzzCut(f *testing.F) {
	for _, seed := range []string{"a/b.c:1 it's", "天气ﾞ\u0301 ﷺ", "v1.\xff", "aB_C#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range new(Cutter).Cut(text) {
			assert.NotEmpty(t, term.Text)
			assert.False(t, strings.ContainsAny(term.Text, " \n"), "%q", term.Text)
			assert.Less(t, term.Offset, len(text))
		}
	})
}
