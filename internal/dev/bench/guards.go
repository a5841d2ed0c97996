package bench

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hone/internal/model/change"
)

const (
	guardsRow  = "`hook` before a command, with 200 guards"
	guardCount = 200
)

// measureGuards times the hook before a command with guards and with none, in turn, so that both meet the same load.
func measureGuards(p *place, runs int, out io.Writer) {
	s := newSampler(uint64(time.Now().UnixNano()), 1000)
	folder := filepath.Join(p.dir, change.GuardsFolder)
	aside := filepath.Join(p.home, "guards")
	p.writeGuards(s)
	p.env = []string{"HONE_HOOK_TIMEOUT=1m"} // On a busy machine, the usual limit would cut both to the same time.
	before := func(command string, answer io.Writer) cost {
		const layout = `{"hook_event_name":"PreToolUse","session_id":"bench-%d","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`
		return p.run(strings.NewReader(fmt.Sprintf(layout, s.Uint32(), p.dir, command)), answer, p.binary, "hook", "claude-code")
	}
	var answer bytes.Buffer
	before(s.name(0, "-"), &answer)
	if !strings.Contains(answer.String(), `"deny"`) {
		p.keep(errors.New("the generated guards stop nothing"))
	}
	command := s.failure(0).Command
	var with, without []cost
	for range runs {
		with = append(with, before(command, nil))
		p.keep(os.Rename(folder, aside))
		without = append(without, before(command, nil))
		p.keep(os.Rename(aside, folder))
	}
	p.keep(errors.Join(os.RemoveAll(folder), os.Remove(filepath.Join(p.dir, "GUARDED.md"))))
	if p.err != nil {
		return
	}
	a, b := summarise(with), summarise(without)
	fmt.Fprint(out, "\n| Command | Median | CPU | With none | CPU | Ratio | Of CPU | Target |\n|---|---|---|---|---|---|---|---|\n")
	fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %.2f | %.2f | 1.2 |\n", guardsRow, rounded(a.wall), rounded(a.cpu), rounded(b.wall), rounded(b.cpu),
		float64(a.wall)/float64(b.wall), float64(a.cpu)/float64(b.cpu))
}

// writeGuards writes guards of each sort, dated as if they had been approved some time ago.
func (p *place) writeGuards(s *sampler) {
	checks := []string{
		"run: [NAME]\n  instead: Use make.",
		"run: [git push NAME]\n  with: [--force]",
		"run: [gh NAME create]\n  needs: [--draft]",
		"write: [gen/NAME/, '*.NAME']",
		"commit: [NAME.env]",
		"run: [make NAME]\n  after: [make test]",
	}
	var rules strings.Builder
	for i := range guardCount {
		name := s.name(i, "-")
		rule := "Keep to the agreement about " + name + "."
		rules.WriteString("- " + rule + "\n")
		file := change.GuardFile(fmt.Sprintf("g%05d", i))
		p.write(file, "rule: "+rule+"\nfile: GUARDED.md\ncheck:\n  "+strings.ReplaceAll(checks[i%len(checks)], "NAME", name)+"\n")
		yesterday := time.Now().AddDate(0, 0, -1)
		p.keep(os.Chtimes(filepath.Join(p.dir, file), yesterday, yesterday))
	}
	p.write("GUARDED.md", rules.String())
}
