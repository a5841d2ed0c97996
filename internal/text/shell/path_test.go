package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/text/shell"
)

func TestAWindowsPathNeverStartsWithAQuote(t *testing.T) {
	for path, want := range map[string]string{
		"C:/bin/hone.exe":           "C:/bin/hone.exe",
		"C:/Users/Ann Lee/hone.exe": `C:"/Users/Ann Lee/hone.exe"`,
		"//server/c$/hone.exe":      `/"/server/c"'$'"/hone.exe"`,
	} {
		assert.Equal(t, want, shell.PathOn("windows", path))
	}
}

func TestAWindowsPathStartsItsProgramInEachShell(t *testing.T) {
	for program, flags := range map[string][]string{"bash": {"-c"}, "pwsh": {"-NoProfile", "-Command"}} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(program + " is not on the PATH")
			}
			for _, folder := range []string{"Ann Lee", "O'Brien & Zoë (x86)", "$HOME `a; [b]"} {
				path := filepath.Join(t.TempDir(), folder, "hone")
				require.NoError(t, os.Mkdir(filepath.Dir(path), 0o777))
				require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\necho \"$@\"\n"), 0o777))
				command := exec.Command(program, append(flags, shell.PathOn("windows", path)+" hook codex")...)
				command.Env = append(os.Environ(), "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1")
				output, err := command.CombinedOutput()
				require.NoError(t, err, string(output))
				assert.Equal(t, "hook codex\n", string(output), folder)
			}
		})
	}
}
