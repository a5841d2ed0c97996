package dev

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	code        = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`) // A link with a colon leads out of the repository.
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors lists the names that GitHub gives to a page's headings.
func anchors(page []byte) (names []string) {
	for _, match := range heading.FindAllSubmatch(code.ReplaceAll(page, nil), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(string(match[1])), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestLinksBetweenPagesResolve(t *testing.T) {
	root := os.DirFS("../..")
	for _, pattern := range []string{"*.md", "docs/*.md", "templates/skill/*.md", "templates/skill/*/*.md"} {
		names, err := fs.Glob(root, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names, pattern)
		for _, name := range names {
			page, err := fs.ReadFile(root, name)
			require.NoError(t, err)
			for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(page), ""), -1) {
				file, anchor := match[1], match[2]
				target := name
				if file != "" {
					target = path.Join(path.Dir(name), file)
				}
				linked, err := fs.ReadFile(root, target)
				if assert.NoError(t, err, "a link in %s", name) && anchor != "" {
					assert.Contains(t, anchors(linked), anchor, "%s links to a heading of %s", name, target)
				}
			}
		}
	}
}
