package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Both ways compile everything again, which takes minutes.
func TestInstalledBinariesRunTheMainJob(t *testing.T) {
	if !*soak {
		t.Skip("it runs with -soak")
	}
	s := newFolder(t)
	checkout, err := filepath.Abs("../../..")
	require.NoError(t, err)
	s.git("clone", "--quiet", "file://"+checkout, "../source")
	build := func(args ...string) {
		command := exec.Command("go", args...)
		command.Dir, command.Env = s.path("../source"), append(command.Environ(), "GOBIN="+s.path("../bin"))
		printed, err := command.CombinedOutput()
		require.NoError(t, err, "%s", printed)
	}
	build("install", "-buildvcs=true", "./cmd/hone") // The default, which a machine may have turned off.
	build("run", "./cmd/release", "-version", "v9.9.9", "-platforms", runtime.GOOS+"/"+runtime.GOARCH, "-out", s.dir)
	folder := "hone_v9.9.9_" + runtime.GOOS + "_" + runtime.GOARCH
	require.Zero(t, s.exec("", "tar", "xzf", folder+".tar.gz").code)
	commit := s.git("-C", "../source", "rev-parse", "HEAD")

	for _, program := range []string{s.path("../bin/hone"), s.path(folder + "/hone")} {
		assert.Contains(t, s.exec("", program, "version").stdout, commit[:10])
		assert.Contains(t, s.exec("", program, "demo").stdout, "Revert \"")
	}
	assert.Contains(t, s.exec("", s.path(folder+"/hone"), "version").stdout, "hone v9.9.9")
}
