package testworkspace

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/dev/testenv"
	"hone/internal/model/config"
)

func TestWorkspaceIsRealAndKeptFromTheUsersOwnFiles(t *testing.T) {
	t.Setenv("CODEX_HOME", "/somewhere")
	realHome := os.Getenv("HOME")
	e := New(t)
	assert.NotEqual(t, realHome, os.Getenv("HOME"))
	assert.Equal(t, os.Getenv("HOME"), testenv.Home(t))
	assert.Empty(t, os.Getenv("CODEX_HOME"))

	e.Set("apply", config.Auto)
	e.PassDays(2)
	assert.Equal(t, config.Auto, e.W.Config.Apply)
	assert.Equal(t, testenv.Now.AddDate(0, 0, 2), e.W.Now)
	assert.Equal(t, "hone/ledger", e.Git("branch", "--list", "hone/*", "--format=%(refname:short)"))
	assert.Empty(t, e.Git("status", "--porcelain"))
	assert.Empty(t, e.Warnings)
}
