// Command bench times hone on generated workspaces. docs/benchmarks.md gives the method.
package main

import (
	"flag"
	"fmt"
	"os"

	"hone/internal/dev/bench"
)

func main() {
	var options bench.Options
	flag.StringVar(&options.Binary, "hone", "", "the binary to time (default: build ./cmd/hone)")
	flag.StringVar(&options.Older, "older", "", "an earlier release, to time in turn with it")
	flag.StringVar(&options.Transcripts, "transcripts", "", "also time the ingest of this folder")
	flag.StringVar(&options.Dir, "dir", "", "keep the workspaces in this folder, and reuse those that are there")
	flag.StringVar(&options.Sizes, "entries", "1000,10000,100000", "the sizes of the workspaces")
	flag.IntVar(&options.Runs, "runs", 15, "how often to run each command")
	flag.StringVar(&options.Only, "only", "", "time only the commands whose name holds this")
	flag.BoolVar(&options.Strain, "strain", false, "instead, try a 500 MB transcript, 10,000 log calls and a repository of 100,000 files")
	flag.Parse()
	if err := bench.Run(options, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
