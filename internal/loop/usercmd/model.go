package usercmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
)

const (
	// modelCallVariable tells hone's hooks that the conversation is hone's own, so that they record nothing.
	modelCallVariable = "HONE_MODEL_CALL"
	// A transcript whose prompt starts with promptOpening is never ingested.
	promptOpening = "<hone-brief>\n"
	promptClosing = "</hone-brief>\nFollow the instructions at the top of this brief. Answer with the JSON object alone.\n"
)

// preset returns the host that a value of model.command names, or nil if the value is a shell line.
func preset(value string) *host.Profile {
	for _, profile := range known.Hosts() {
		if profile.OneShot.Command != nil && (value == profile.Name || value == program(profile)) {
			return profile
		}
	}
	return nil
}

func program(profile *host.Profile) string { return profile.OneShot.Command(profile.Home())[0] }

// InstalledPresets names the hosts whose program is on the PATH, the workspace's own first.
func InstalledPresets(w *workspace.Workspace) (names []string) {
	for _, profile := range slices.Concat([]*host.Profile{w.Host}, known.Hosts()) {
		if profile.OneShot.Command == nil || slices.Contains(names, profile.Name) {
			continue
		}
		if _, err := exec.LookPath(program(profile)); err == nil {
			names = append(names, profile.Name)
		}
	}
	return names
}

func rememberProgram(commands map[string]string, value string) {
	delete(commands, modelProgram)
	if profile := preset(value); profile != nil {
		if path, err := exec.LookPath(program(profile)); err == nil {
			commands[modelProgram] = path
		}
	}
}

// ModelDisclosure says what a value of model.command has hone send, to which program and how often.
func ModelDisclosure(w *workspace.Workspace, value string) (string, error) {
	all, err := values(w)
	receiver := fmt.Sprintf("the command `%s`, which decides where it goes next", value)
	if profile := preset(value); profile != nil {
		receiver = fmt.Sprintf("`%s`, with no tools. %s passes it to its model provider under your login, and it counts towards your usage",
			program(profile), profile.Title)
	}
	return fmt.Sprintf("What is sent: what you typed to your agent and bits of its replies, failed commands with their output, notes, "+
		"your daily logs in memory/, and your instruction and memory files. Secrets that hone recognises are removed. One brief is at most 200 KB.\n"+
		"To whom: %s.\n"+
		"How often: each time you run `hone reflect` or `hone dream`, and at most %s times a day from `hone cycle`, only when something is new.\n"+
		"Nothing that the model answers is applied without your approval. To stop: hone config set %s ''",
		receiver, all[modelCalls], Model), err
}

// ModelLimit is the longest brief that model.command can be given, or 0 if it takes any.
func ModelLimit(w *workspace.Workspace) int {
	all, _ := values(w) // AskModel reports the failure.
	if profile := preset(all[Model]); profile != nil && profile.OneShot.ArgumentBytes > 0 {
		return profile.OneShot.ArgumentBytes - len(promptOpening+promptClosing)
	}
	return 0
}

// AskModel sends a brief to model.command, hands what it printed to read, and notes for doctor how that went.
// It may take minutes, so it must not be called under the workspace's lock.
func AskModel(w *workspace.Workspace, brief []byte, read func(answer string) error) error {
	if os.Getenv(insideVariable) != "" {
		return problem.Refused("a command that hone started cannot ask the model in turn").Next("take the call to hone out of that command")
	}
	answer, err := runModel(w, promptOpening+string(brief)+promptClosing)
	if err == nil {
		if err = read(answer); err != nil {
			err = problem.Failed("the answer of %s cannot be used: %w; it began %q", Model, err, sanitize.Clip(w.Secrets.Redact(answer), 160)).
				Next("nothing was marked as read; try again")
		}
	}
	return errors.Join(err, noteOutcome(w, err))
}

func runModel(w *workspace.Workspace, prompt string) (string, error) {
	all, err := values(w)
	if err != nil {
		return "", err
	}
	limit, err := parseTimeout(Model, all[modelTimeout])
	if err != nil {
		return "", err
	}
	// The command has a process group of its own, which Ctrl-C does not reach.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(interrupted, limit)
	defer cancel()

	command := Shell(ctx, all[Model])
	command.Dir = w.Dir
	if profile := preset(all[Model]); profile != nil {
		if command, err = presetCommand(ctx, w, profile); err != nil {
			return "", err
		}
		defer os.RemoveAll(command.Dir)
		if profile.OneShot.ArgumentBytes > 0 {
			command.Args = append(command.Args, prompt)
			prompt = ""
		}
	}
	command.Env = append(command.Env, modelCallVariable+"=1")
	stdout, stderr, err := execute(w, Model, command, []byte(prompt))
	const unread = "nothing was marked as read; "
	switch {
	case err == nil:
		return textfile.Decode(stdout), nil
	case interrupted.Err() != nil:
		return "", problem.Failed("%s was interrupted", Model).Next(unread + "try again")
	case ctx.Err() != nil:
		return "", problem.Failed("%s gave no answer within %s", Model, limit).
			Next(unread+"try again, or allow longer: hone config set %s 20m", modelTimeout)
	}
	said := strings.TrimSpace(lastLine(stdout) + " " + lastLine(stderr))
	return "", problem.Failed("%s failed (%w): %s", Model, err, cmp.Or(sanitize.Clip(w.Secrets.Redact(said), 400), "it printed nothing")).
		Next(unread + "if it asks for a login, log in to that program; after a rate limit, wait; then try again")
}

// presetCommand runs in an empty folder, where the host finds no project's instructions, settings or hooks.
func presetCommand(ctx context.Context, w *workspace.Workspace, profile *host.Profile) (*exec.Cmd, error) {
	words := profile.OneShot.Command(profile.Home())
	path, err := exec.LookPath(words[0])
	if err != nil {
		local, _ := w.Local() // The caller has just read it.
		path, err = exec.LookPath(local.Commands[w.Config.Ledger][modelProgram])
	}
	if err != nil {
		return nil, problem.Failed("%s is %s, but `%s` is not on the PATH", Model, profile.Name, words[0]).
			Next("install %s, then run: hone config set %s %s", profile.Title, Model, profile.Name)
	}
	command := exec.CommandContext(ctx, path, words[1:]...)
	// A program from npm needs the node that stands beside it.
	command.Env = []string{"PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(path)}
	command.Env = append(command.Env, profile.OneShot.Env...)
	if command.Dir, err = os.MkdirTemp("", "hone-model-"); err != nil {
		return nil, err
	}
	command.Env = append(command.Env, "PWD="+command.Dir) // Some hosts take their project from it.
	for name, content := range profile.OneShot.Files {
		file := filepath.Join(command.Dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			return nil, errors.Join(err, os.RemoveAll(command.Dir))
		}
	}
	return command, nil
}

// lastLine is where a program says why it failed. Codex repeats the whole prompt before it.
func lastLine(output []byte) string {
	text := strings.TrimSpace(textfile.Decode(output))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
