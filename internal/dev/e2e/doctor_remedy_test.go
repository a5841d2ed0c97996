package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDoctorsRemedyBringsBackARuleThatHasNoEntry(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("pref", "set", "tone", "dry")
	s.commit("USER.md", "# Rewritten\n")

	remedy := regexp.MustCompile(`if that was not meant: git (.*)`).FindStringSubmatch(s.hone("doctor"))
	require.NotNil(t, remedy)
	s.exec("y\n", "git", strings.Fields(remedy[1])...)
	assert.Contains(t, s.read("USER.md"), "tone: dry")
}
