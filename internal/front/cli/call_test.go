package cli

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv"
)

func TestTheSessionComesFromTheHostUnlessItIsNamed(t *testing.T) {
	testenv.Home(t)
	assert.Empty(t, ambientSession())
	for _, variable := range []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CLAUDE_CODE_SESSION_ID", "HONE_SESSION"} {
		t.Setenv(variable, "from "+variable)
		assert.Equal(t, "from "+variable, ambientSession())
	}
}

func TestASandboxedAgentIsPointedToMCP(t *testing.T) {
	testenv.Home(t)
	denied := fmt.Errorf("open writer: %w", syscall.EROFS)
	assert.NotContains(t, nextStep(denied), "MCP")
	t.Setenv("CODEX_THREAD_ID", "t")
	assert.Contains(t, nextStep(denied), "MCP")
	assert.NotContains(t, nextStep(syscall.ENOSPC), "MCP")
}
