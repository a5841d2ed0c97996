package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// today is the clock of every measured command, and the end of the generated history.
var today = time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)

// place is a folder with a HOME of its own. Its first error sticks, and later steps do nothing.
type place struct {
	binary, home, dir string
	now               time.Time
	err               error
	commits           int
	// env holds further variables for every command.
	env []string
}

func newPlace(binary, parent, name string) *place {
	home := filepath.Join(parent, name)
	p := &place{binary: binary, home: home, dir: filepath.Join(home, "work"), now: today}
	p.write("../.gitconfig", "[user]\n\tname = Bench\n\temail = bench@example.com\n[init]\n\tdefaultBranch = main\n")
	p.keep(os.MkdirAll(p.dir, 0o777))
	return p
}

// emptyBeside returns a new place in the same folder as this one, in place of any of that name.
func (p *place) emptyBeside(binary, name string) *place {
	parent := filepath.Dir(p.home)
	err := os.RemoveAll(filepath.Join(parent, name))
	empty := newPlace(binary, parent, name)
	empty.keep(err)
	return empty
}

// hasCommand reports whether the binary has a command. Any has "".
func (p *place) hasCommand(name string) bool {
	trial := *p
	if name != "" {
		trial.hone("help", name)
	}
	return trial.err == nil
}

func (p *place) keep(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *place) exists() bool {
	_, err := os.Stat(filepath.Join(p.dir, ".git"))
	return err == nil
}

func (p *place) write(name, content string) {
	path := filepath.Join(p.dir, name)
	p.keep(os.MkdirAll(filepath.Dir(path), 0o777))
	p.keep(os.WriteFile(path, []byte(content), 0o666))
}

func (p *place) run(stdin io.Reader, stdout io.Writer, program string, args ...string) cost {
	if p.err != nil {
		return cost{}
	}
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir = p.dir
	command.Stdin = stdin
	command.Stdout = stdout
	command.Stderr = &stderr
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "USERPROFILE=" + p.home, "APPDATA=" + p.home,
		"GIT_CONFIG_NOSYSTEM=1", "HONE_NOW=" + p.now.Format(time.RFC3339),
	}
	command.Env = append(command.Env, p.env...)
	start := time.Now()
	if err := command.Run(); err != nil {
		p.keep(fmt.Errorf("%s %q: %w\n%s", program, args, err, &stderr))
		return cost{}
	}
	state := command.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), peakMemory(state)}
}

func (p *place) hone(args ...string) cost { return p.run(nil, nil, p.binary, args...) }
func (p *place) git(args ...string) cost  { return p.run(nil, nil, "git", args...) }

// ask runs hone with --json and decodes what it prints.
func (p *place) ask(answer any, args ...string) {
	var stdout bytes.Buffer
	p.run(nil, &stdout, p.binary, append(args, "--json")...)
	if p.err == nil {
		p.keep(json.Unmarshal(stdout.Bytes(), answer))
	}
}

// feed runs hone on what produce writes. It streams, since a child's peak memory starts at its parent's.
func (p *place) feed(produce func(io.Writer), args ...string) {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		produce(writer)
		_ = writer.Close()
	}()
	p.run(reader, nil, p.binary, args...)
}

func newBaseline(options Options) *place {
	p := newPlace("", options.Dir, "baseline")
	p.keep(os.RemoveAll(filepath.Join(p.dir, ".git")))
	p.git("init")
	return p
}

// commit is G: `git add` and `git commit` of one small file.
func (p *place) commit() cost {
	p.commits++
	p.write("note.txt", strconv.Itoa(p.commits)+"\n")
	return cost{wall: p.git("add", "note.txt").wall + p.git("commit", "-m", "Note").wall}
}
