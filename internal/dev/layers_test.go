package dev

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const internal = "hone/internal/"

// groups lists the folders of internal, highest first.
var groups = []string{"dev", "front", "app", "transfer", "recall", "memory", "loop", "store", "external", "model", "text", "problem"}

// onlyImporter maps a library to the one package or group that may import it.
var onlyImporter = map[string]string{
	internal + "dev/testenv":           "dev/testenv/", // and tests, which are not listed here
	"github.com/go-git/":               "store/gitrepo",
	"modernc.org/sqlite":               "store/index",
	"github.com/urfave/cli":            "front/",
	"github.com/modelcontextprotocol/": "front/",
}

func groupOf(importPath string) string {
	group, _, _ := strings.Cut(strings.TrimPrefix(importPath, internal), "/")
	return group
}

func TestImportsPointDownAndPurePackagesStayPure(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		importer := fields[0]
		group := groupOf(importer)
		assert.Contains(t, groups, group, "%s is in no group", importer)
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, internal) {
				assert.GreaterOrEqual(t, slices.Index(groups, groupOf(imported)), slices.Index(groups, group),
					"%s imports %s, which is in a higher group", importer, imported)
			}
			if group == "model" || group == "text" {
				assert.NotContains(t, []string{"os", "os/exec", "net", "net/http", "database/sql"}, imported, "%s must stay pure", importer)
			}
			for library, allowed := range onlyImporter {
				if strings.HasPrefix(imported, library) {
					assert.True(t, strings.HasPrefix(importer, internal+allowed), "%s imports %s, which only %s may", importer, imported, allowed)
				}
			}
		}
	}
}
