// Command hone makes an AI agent learn from its mistakes, under its user's control.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"hone/internal/front/cli"
)

func main() {
	collectLate()
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// collectLate puts the first garbage collection off until 16 MB, which most commands never reach.
func collectLate() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
