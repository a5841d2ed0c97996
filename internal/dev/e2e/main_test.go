// Package e2e tests the built binary as users run it: real processes, real git, a scratch HOME.
package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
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

// watchSources keeps `go test` from reusing a result after the binary's sources change.
// Its cache knows only of the files that a running test looks at.
var watchSources = sync.OnceFunc(func() {
	for _, top := range []string{"cmd", "internal", "templates", "go.mod"} {
		_ = filepath.WalkDir(filepath.Join("..", "..", "..", top), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
})
