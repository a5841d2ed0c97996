package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCycleSaysOnceWhatBothItsSyncsPassOver(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "learning", "The proxy strips ports")
	s.hone("export", "../work.bundle")
	s.in("..").hone("clone", "work.bundle", "copy")
	clone := s.in("../copy")
	clone.write("memory/keys.md", "token "+journalToken+"\n")

	printed := clone.hone("cycle")
	assert.Equal(t, 1, strings.Count(printed, "Passed over sending"), printed)
	assert.Equal(t, 1, strings.Count(printed, "Held back memory/keys.md"), printed)
}
