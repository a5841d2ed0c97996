// Package e2e tests the built binary as users run it: real processes, real git, a scratch HOME.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	soak = flag.Bool("soak", false, "run the stress tests at length")
	// binary is built with the faults tag, which does nothing unless HONE_FAULT is set.
	binary string
)

func TestMain(m *testing.M) {
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "hone-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "hone")
	if out, err := exec.Command("go", "build", "-tags", "faults", "-o", binary, "hone/cmd/hone").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build hone: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}
