// Package bench times fresh hone processes on generated workspaces, against a git baseline.
package bench

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Options say what to measure.
type Options struct {
	Binary, Dir, Sizes, Only string
	Runs                     int
	Strain                   bool
}

// Run measures, and writes Markdown tables.
func Run(options Options, out io.Writer) (err error) {
	if options.Dir == "" {
		if options.Dir, err = os.MkdirTemp("", "hone-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(options.Dir)
	}
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return err
	}
	if options.Binary == "" {
		options.Binary = filepath.Join(options.Dir, "hone")
		build := exec.Command("go", "build", "-o", options.Binary, "hone/cmd/hone")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build hone: %w\n%s", err, output)
		}
	}
	if options.Strain {
		return strain(options, out)
	}
	for size := range strings.SplitSeq(options.Sizes, ",") {
		entries, err := strconv.Atoi(size)
		if err != nil || entries < 1 {
			return fmt.Errorf("-entries: %q is not a number of entries", size)
		}
		if err := measureSize(options, entries, out); err != nil {
			return err
		}
	}
	return nil
}

func measureSize(options Options, entries int, out io.Writer) error {
	place := newPlace(options, strconv.Itoa(entries))
	if !place.exists() {
		fmt.Fprintf(os.Stderr, "generating %d entries in %s\n", entries, place.dir)
		place.generate(entries)
	}
	small := newBaseline(options)
	fmt.Fprintf(out, "\n%d entries\n\n| Command | Median | CPU | G | In G | Target | Peak memory |\n|---|---|---|---|---|---|---|\n", entries)
	for _, c := range cases(place) {
		if !strings.Contains(c.name, options.Only) {
			continue
		}
		var costs, baselines []cost
		for run := range max(options.Runs/max(c.rarer, 1), 1) {
			costs = append(costs, c.run(run))
			baselines = append(baselines, small.commit(), small.commit())
		}
		for len(baselines) < options.Runs { // A slow command has too few runs to give a steady G.
			baselines = append(baselines, small.commit())
		}
		if place.err != nil || small.err != nil {
			break
		}
		target := "none"
		if c.target > 0 {
			target = fmt.Sprint(c.target)
		}
		typical := summarise(costs)
		g := summarise(baselines).wall
		fmt.Fprintf(out, "| %s | %s | %s | %s | %.1f | %s | %d MB |\n",
			c.name, rounded(typical.wall), rounded(typical.cpu), rounded(g), float64(typical.wall)/float64(g), target, typical.memory>>20)
	}
	if strings.Contains(guardsRow, options.Only) {
		measureGuards(place, options.Runs, out)
	}
	if small.err != nil {
		return small.err
	}
	return place.err
}

// cost is what one process took.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

// summarise gives the median times and the highest memory.
func summarise(costs []cost) (summary cost) {
	var walls, cpus []time.Duration
	for _, c := range costs {
		walls = append(walls, c.wall)
		cpus = append(cpus, c.cpu)
		summary.memory = max(summary.memory, c.memory)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	summary.wall = walls[len(walls)/2]
	summary.cpu = cpus[len(cpus)/2]
	return summary
}

func rounded(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
