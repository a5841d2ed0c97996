// Command hone makes an AI agent learn from its mistakes, under its user's control.
package main

import (
	"os"

	"hone/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
