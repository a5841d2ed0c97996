package bench

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// strain tries the sizes that the table does not cover.
func strain(options Options, out io.Writer) error {
	fmt.Fprint(out, "\n| Strain | Result |\n|---|---|\n")
	for _, trial := range []struct {
		name string
		run  func(*place) string
	}{
		{"Ingesting a 500 MB transcript", longTranscript},
		{"10,000 separate `log` calls", manyLogs},
		{"A repository of 100,000 files", manyFiles},
	} {
		if !strings.Contains(trial.name, options.Only) {
			continue
		}
		p := newPlace(options.Binary, options.Dir, "strain")
		p.hone("init")
		result := trial.run(p)
		if err := cmp.Or(p.err, os.RemoveAll(p.home)); err != nil {
			return err
		}
		fmt.Fprintf(out, "| %s | %s |\n", trial.name, result)
	}
	return nil
}

func longTranscript(p *place) string {
	path := filepath.Join(p.home, "transcript.jsonl")
	file, err := os.Create(path)
	p.keep(err)
	if err != nil {
		return ""
	}
	writer := bufio.NewWriter(file)
	s := newSampler(1, 1000)
	for size, call := 0, 0; size < 500<<20; call++ {
		step := s.success()
		failed := call%20 == 0
		step.Output = strings.Repeat(s.name(call, " ")+"\n", 1+s.IntN(1000))
		if failed {
			step = s.failure(int(s.troubles.Uint64()))
			step.Output = "Exit code 1\n" + step.Output
		}
		head := fmt.Sprintf(`"sessionId":"long","cwd":"/srv/app","timestamp":%q`, today.Add(time.Duration(call-1e6)*time.Second).Format(time.RFC3339))
		written, err := fmt.Fprintf(writer,
			`{"type":"assistant","uuid":"a%[1]d",%[2]s,"message":{"role":"assistant","content":[{"type":"tool_use","id":"t%[1]d","name":"Bash","input":{"command":%[3]q}}]}}`+"\n"+
				`{"type":"user","uuid":"u%[1]d",%[2]s,"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t%[1]d","is_error":%[4]t,"content":%[5]q}]}}`+"\n",
			call, head, step.Command, failed, step.Output)
		size += written
		if err != nil {
			break // Flush reports it.
		}
	}
	p.keep(cmp.Or(writer.Flush(), file.Close()))
	took := p.hone("ingest", path)
	return fmt.Sprintf("%s, %d MB of memory", rounded(took.wall), took.memory>>20)
}

func manyLogs(p *place) string {
	s := newSampler(1, 2500)
	var largest int64
	for call := range 10_000 {
		f := s.failure(int(s.troubles.Uint64()))
		p.hone("log", "error", f.Command+" failed", "--command", f.Command, "--output", f.Output)
		if call%100 == 0 {
			largest = max(largest, folderBytes(filepath.Join(p.dir, ".git")))
		}
	}
	time.Sleep(10 * time.Second) // git may still be packing.
	return fmt.Sprintf("the git directory takes %d MB, and took %d MB at most", folderBytes(filepath.Join(p.dir, ".git"))>>20, largest>>20)
}

// folderBytes counts whole blocks, since loose objects are many and small.
func folderBytes(dir string) (total int64) {
	const block = 4096
	_ = filepath.WalkDir(dir, func(_ string, item fs.DirEntry, _ error) error {
		// git removes files while this walks.
		if item == nil {
			return nil
		}
		if info, _ := item.Info(); info != nil {
			total += (info.Size() + block - 1) / block * block
		}
		return nil
	})
	return total
}

func manyFiles(p *place) string {
	for number := range 100_000 {
		p.write(fmt.Sprintf("src/%d/%d.txt", number/200, number%200), fmt.Sprintln(number))
	}
	p.git("add", "src")
	p.git("-c", "gc.autoDetach=false", "commit", "--quiet", "-m", "Add the sources")
	s := newSampler(1, 1)
	var logs, approvals, commits []cost
	for number := range 9 {
		text := "Rotate the " + s.name(number, "-") + " weekly."
		logs = append(logs, p.hone("log", "learning", text))
		approvals = append(approvals, p.hone("approve", p.proposeNew(text)))
		commits = append(commits, p.commit())
	}
	return fmt.Sprintf("`log` %s, `approve` %s; git's own add and commit there %s",
		rounded(summarise(logs).wall), rounded(summarise(approvals).wall), rounded(summarise(commits).wall))
}
