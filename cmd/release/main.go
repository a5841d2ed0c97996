// Command release builds hone's archives. Run it from the top of a checkout.
package main

import (
	"flag"
	"fmt"
	"os"

	"hone/internal/dev/release"
)

func main() {
	var options release.Options
	flag.StringVar(&options.Version, "version", "", "the version's name (default: what git describe says)")
	flag.StringVar(&options.Out, "out", "dist", "the folder for the archives")
	flag.StringVar(&options.Platforms, "platforms", release.Platforms, "the platforms, with commas between")
	flag.Parse()
	if err := release.Build(options, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}
