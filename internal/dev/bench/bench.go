// Package bench times fresh hone processes on generated workspaces, against a git baseline.
package bench

import (
	"cmp"
	"errors"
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
	// Older is an earlier release, to be timed in turn with Binary, or "".
	Binary, Older    string
	Dir, Sizes, Only string
	// Transcripts is a folder of real transcripts, for the row of ingest, or "".
	Transcripts string
	Runs        int
	Strain      bool
}

// Run measures, and writes Markdown tables.
func Run(options Options, out io.Writer) (err error) {
	if options.Dir == "" {
		if options.Dir, err = os.MkdirTemp("", "hone-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(options.Dir)
	}
	for _, path := range []*string{&options.Dir, &options.Binary, &options.Older, &options.Transcripts} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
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
	// A later release opens what an earlier one wrote, so the older binary makes the workspace.
	original := newPlace(cmp.Or(options.Older, options.Binary), options.Dir, strconv.Itoa(entries))
	if !original.exists() {
		fmt.Fprintf(os.Stderr, "generating %d entries in %s\n", entries, original.dir)
		if original.generate(entries); original.err != nil {
			return errors.Join(original.err, os.RemoveAll(original.home))
		}
	}
	seed := uint64(time.Now().UnixNano())
	current := original.copyFor(options.Binary, "current")
	current.addTurns(entries / entriesPerTurn)
	currentCases := cases(current, seed, options.Transcripts)
	older := &place{}
	var olderCases []benchCase
	if options.Older != "" {
		// Both have the same ledger, whatever the later release went on to propose.
		older = current.copyFor(options.Older, "older")
		older.hone("cycle")
		olderCases = cases(older, seed, options.Transcripts)
	}
	small := newBaseline(options)
	failure := func() error { return cmp.Or(current.err, older.err, small.err) }
	fmt.Fprintf(out, "\n%d entries\n\n%s", entries, tableHead)
	for i, c := range currentCases {
		if !strings.Contains(c.name, options.Only) {
			continue
		}
		var olderRun func(int) cost
		if olderCases != nil && older.hasCommand(c.needs) {
			olderRun = olderCases[i].run
		}
		measured := measure(c, olderRun, small, options.Runs)
		if err := failure(); err != nil {
			return err
		}
		fmt.Fprintln(out, measured)
	}
	if strings.Contains(guardsRow, options.Only) {
		measureGuards(current, options.Runs, out)
	}
	return failure()
}

const tableHead = `| Command | Median | CPU | G | In G | Target | Peak memory | Older release | Its CPU | Its memory | Ratio |
|---|---|---|---|---|---|---|---|---|---|---|
`

// row is a line of the table. Its older cost is zero if there was none to measure.
type row struct {
	benchCase
	current, older cost
	g              time.Duration
}

// measure runs a case, the same case in the older release and the baseline in turn, so that all meet the same load.
func measure(c benchCase, olderRun func(int) cost, small *place, runs int) row {
	var costs, olderCosts, baselines []cost
	for run := range max(runs/max(c.rarer, 1), 1) {
		costs = append(costs, c.run(run))
		baselines = append(baselines, small.commit())
		if olderRun != nil {
			olderCosts = append(olderCosts, olderRun(run))
		}
		baselines = append(baselines, small.commit())
	}
	for len(baselines) < runs { // A slow command has too few runs to give a steady G.
		baselines = append(baselines, small.commit())
	}
	return row{c, summarise(costs), summarise(olderCosts), summarise(baselines).wall}
}

func (r row) String() string {
	target := ""
	if r.target > 0 {
		target = fmt.Sprint(r.target)
	}
	cells := []string{
		r.name, rounded(r.current.wall), rounded(r.current.cpu), rounded(r.g),
		fmt.Sprintf("%.1f", float64(r.current.wall)/float64(r.g)), target, megabytes(r.current.memory),
	}
	if r.older.wall == 0 {
		cells = append(cells, "", "", "", "")
	} else {
		ratio := fmt.Sprintf("%.2f", float64(r.current.wall)/float64(r.older.wall))
		cells = append(cells, rounded(r.older.wall), rounded(r.older.cpu), megabytes(r.older.memory), ratio)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

func megabytes(bytes int64) string { return fmt.Sprintf("%d MB", bytes>>20) }

// cost is what one process took.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

// summarise gives the median times and the highest memory.
func summarise(costs []cost) (summary cost) {
	if len(costs) == 0 {
		return summary
	}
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
