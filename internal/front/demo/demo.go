// Package demo plays some weeks of invented activity through the real commands, in a scratch workspace.
package demo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/external/host/known"
	"hone/internal/problem"
)

// Audience watches the demo.
type Audience struct {
	// Narrate heads a part, Explain says what happens in it, and Typed shows a command line before it runs.
	Narrate func(text string)
	Explain func(text string)
	Typed   func(words []string)
	// Output takes what those commands print.
	Output io.Writer
}

// player runs the demo's commands. After its first error, later steps do nothing.
type player struct {
	Audience
	binary, dir, home string
	start, now        time.Time
	err               error
}

// Play runs the story so that it ends now, and returns the workspace.
// That is dir, which must be new or empty, or else a temporary folder.
func Play(dir string, now time.Time, audience Audience) (workspace string, err error) {
	s := &player{Audience: audience, start: now.AddDate(0, 0, -lastDay).Add(-time.Hour)}
	if s.binary, err = os.Executable(); err != nil {
		return "", err
	}
	if s.dir, err = emptyFolder(dir); err != nil {
		return "", err
	}
	// A HOME of its own keeps the workspace out of the user's `cycle --all`, and their git settings out of it.
	if s.home, err = os.MkdirTemp("", "hone-demo-home-"); err != nil {
		return "", err
	}
	defer os.RemoveAll(s.home)
	s.err = os.WriteFile(filepath.Join(s.home, ".gitconfig"),
		[]byte("[user]\n\tname = You\n\temail = you@example.com\n[init]\n\tdefaultBranch = main\n"), 0o666)
	s.play()
	return s.dir, s.err
}

func emptyFolder(dir string) (string, error) {
	if dir == "" {
		return os.MkdirTemp("", "hone-demo-")
	}
	if items, _ := os.ReadDir(dir); len(items) > 0 {
		return "", problem.Refused("%s is not empty, and the demo writes invented data", dir).Next("name a new folder, or none")
	}
	absolute, err := filepath.Abs(dir)
	return absolute, cmp.Or(err, os.MkdirAll(dir, 0o777))
}

func (s *player) onDay(day int) { s.now = s.start.AddDate(0, 0, day) }

func (s *player) narrate(text string) {
	if s.err == nil {
		s.Narrate(text)
	}
}

func (s *player) explain(text string) {
	if s.err == nil {
		s.Explain(text)
	}
}

func (s *player) write(name, content string) {
	s.err = cmp.Or(s.err, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o666))
}

func (s *player) run(stdin string, stdout io.Writer, words ...string) {
	if s.err != nil {
		return
	}
	program := words[0]
	if program == "hone" {
		program = s.binary
	}
	s.now = s.now.Add(time.Second)
	now := s.now.Format(time.RFC3339)
	var stderr bytes.Buffer
	command := exec.Command(program, words[1:]...)
	command.Dir = s.dir
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = stdout
	command.Stderr = &stderr
	command.Env = append(slices.DeleteFunc(os.Environ(), isUsersOwn),
		"HOME="+s.home, "USERPROFILE="+s.home, "APPDATA="+s.home, "GIT_CONFIG_NOSYSTEM=1", "GIT_PAGER=cat",
		"HONE_HOOK_TIMEOUT=1m", "HONE_HOOK_BACKGROUND=off",
		"HONE_WORKSPACE="+s.dir, "HONE_NOW="+now, "GIT_AUTHOR_DATE="+now, "GIT_COMMITTER_DATE="+now)
	if err := command.Run(); err != nil {
		s.err = problem.Failed("the demo stopped at `%s`: %w: %s",
			strings.Join(words, " "), err, strings.TrimSpace(stderr.String())).
			Next("check that git is installed; what was done so far is in %s", s.dir)
	}
}

// isUsersOwn reports whether a variable of the environment could lead the demo to the user's own files.
func isUsersOwn(variable string) bool {
	prefixes := []string{"HONE_", "GIT_", "OPENCLAW_", "XDG_"}
	for _, agent := range known.Hosts() {
		prefixes = append(prefixes, agent.HomeVar+"=")
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(variable, prefix)
	})
}

// show runs a command in view, and do runs one out of view.
func (s *player) show(words ...string) { s.showWith("", words...) }

func (s *player) showWith(stdin string, words ...string) {
	if s.err == nil {
		s.Typed(words)
	}
	s.run(stdin, s.Output, words...)
}

func (s *player) do(words ...string) { s.run("", nil, words...) }

// ask runs hone out of view, and reads the JSON that it prints.
func (s *player) ask(stdin string, answer any, args ...string) {
	var printed bytes.Buffer
	s.run(stdin, &printed, append([]string{"hone"}, args...)...)
	if s.err == nil {
		s.err = json.Unmarshal(printed.Bytes(), answer)
	}
}
