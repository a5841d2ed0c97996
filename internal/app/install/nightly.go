package install

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/app/nightly"
	"hone/internal/external/host/openclaw"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

// Scheduler is what runs the nightly cycle.
type Scheduler string

// The schedulers.
const (
	Cron        Scheduler = "cron"
	Automations Scheduler = "openclaw"
	// Sessions has no job, and leaves the cycle to the first session after it is due.
	Sessions    Scheduler = "session"
	NoScheduler Scheduler = "off"
)

// Schedulers lists them.
func Schedulers() []Scheduler { return []Scheduler{Cron, Automations, Sessions, NoScheduler} }

const (
	// nightlyAt comes after OpenClaw's own job at 03:00.
	nightlyAt = "30 3 * * *"
	jobName   = "hone nightly cycle"
	cronMark  = " # " + jobName
	// programWait allows for OpenClaw's start-up on a small machine.
	programWait = 3 * time.Minute
)

// Offered is the scheduler to suggest for a host.
func Offered(host string) Scheduler {
	if _, err := exec.LookPath("openclaw"); err == nil && host == openclaw.Name {
		return Automations
	}
	if _, err := exec.LookPath("crontab"); err == nil {
		return Cron
	}
	return Sessions
}

// schedule plans the one job that serves every host. It goes with the last of them.
func (p *Plan) schedule() error {
	current := cmp.Or(p.receipts.Nightly, NoScheduler)
	p.Nightly = cmp.Or(p.request.Nightly, current)
	if p.request.Remove && (len(p.receipts.Installs) == 1 || (current == Automations && p.agent.IsChat())) {
		p.Nightly = NoScheduler
	}
	if p.Nightly == Automations && p.request.Nightly != "" {
		if _, err := exec.LookPath("openclaw"); err != nil {
			return problem.Failed("openclaw is not on PATH, so its scheduler cannot be used").Next("use --nightly cron; nothing was changed")
		}
	}
	if current == Automations && p.Nightly != Automations {
		p.do("run", "openclaw automations", "remove the job \""+jobName+"\"", p.removeAutomation)
	}
	if current == Cron || p.Nightly == Cron || p.request.Nightly == NoScheduler {
		if err := p.editCrontab(); err != nil {
			return err
		}
	}
	// The receipt is all that records these two changes.
	const dailyCycle = "start `hone cycle --all` with the first session of each day"
	if p.Nightly == Sessions && current != Sessions {
		p.do("edit", p.receipts.path, dailyCycle, func() error { return nil })
	} else if p.Nightly == NoScheduler && current == Sessions {
		p.do("edit", p.receipts.path, "no longer "+dailyCycle, func() error { return nil })
	}
	if p.Nightly == Automations && (current != Automations || p.receipts.NightlyBinary != p.Binary) && !p.request.Remove {
		p.do("run", "openclaw automations", "add the job \""+jobName+"\": `hone cycle --all` at 03:30", p.addAutomation)
	}
	return nil
}

func readCrontab() (string, error) {
	table, err := runProgram("", "crontab", "-l")
	// Any other failure must not pass for an empty table, which would then replace the user's.
	if err != nil && (strings.Contains(err.Error(), "no crontab") || strings.Contains(err.Error(), "No such file")) {
		return "", nil
	}
	return table, err
}

func (p *Plan) cronLine() string {
	command := shell.Path(p.Binary) + " cycle --all >" + shell.Path(nightly.LogFile()) + " 2>&1"
	// cron's environment is bare, and hone needs git and its own list of workspaces.
	if git, err := exec.LookPath("git"); err == nil && !slices.Contains([]string{"/usr/bin", "/bin"}, filepath.Dir(git)) {
		command = "PATH=" + shell.Path(filepath.Dir(git)+":/usr/bin:/bin") + " " + command
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		command = "XDG_CONFIG_HOME=" + shell.Path(dir) + " " + command
	}
	return strings.ReplaceAll(command, "%", `\%`) + cronMark + "\n"
}

// withJob returns a crontab with hone's line as it should be. A time that the user changed is kept.
func (p *Plan) withJob(table string) string {
	var edited strings.Builder
	wanted := p.Nightly == Cron
	for line := range strings.Lines(table) {
		switch {
		case !strings.HasSuffix(strings.TrimSpace(line), cronMark):
			edited.WriteString(line)
		case wanted && (p.request.Remove || line[0] == '#' || strings.Contains(line, strings.TrimSpace(p.cronLine()))):
			edited.WriteString(line)
			wanted = false
		case wanted:
			edited.WriteString(scheduleOf(line) + " " + p.cronLine())
			wanted = false
		}
	}
	// A line that the user deleted comes back only on request.
	if wanted && p.request.Nightly != Cron {
		p.Nightly = NoScheduler
	} else if wanted {
		if edited.Len() > 0 && !strings.HasSuffix(edited.String(), "\n") {
			edited.WriteString("\n")
		}
		edited.WriteString(nightlyAt + " " + p.cronLine())
	}
	return edited.String()
}

// scheduleOf is the start of a crontab line that says when it runs: five fields, or a word such as @daily.
func scheduleOf(line string) string {
	fields := strings.Fields(line)
	if line[0] == '@' {
		return fields[0]
	}
	return strings.Join(fields[:min(len(fields), len(strings.Fields(nightlyAt)))], " ")
}

func (p *Plan) editCrontab() error {
	table, err := readCrontab()
	switch {
	case err != nil && p.request.Nightly == Cron:
		return problem.Failed("cannot read your crontab: %w", err).Next("use --nightly session, or have another scheduler run `%s cycle --all` each night; nothing was changed", shell.Path(p.Binary))
	case err != nil && p.receipts.Nightly == Cron:
		p.todo("Your crontab could not be read (%v). See to the line marked \"%s\" yourself.", err, jobName)
	case err == nil:
		p.planCrontab(table, p.withJob(table))
	}
	return nil
}

func (p *Plan) planCrontab(table, edited string) {
	if edited == table {
		return
	}
	p.do("edit", "crontab", "the nightly cycle", func() error {
		if now, err := readCrontab(); err != nil || now != table {
			return cmp.Or(err, changedMeanwhile("your crontab"))
		}
		_, err := runProgram(edited, "crontab", "-")
		return err
	})
	p.Steps[len(p.Steps)-1].Diff = shownDiff("crontab", []byte(table), []byte(edited))
}

func (p *Plan) addAutomation() error {
	argv, _ := json.Marshal([]string{p.Binary, "cycle", "--all"})
	// The declaration key makes a second add update the first.
	_, err := runProgram("", "openclaw", "automations", "add", "--name", jobName, "--declaration-key", "hone-nightly-cycle",
		"--cron", nightlyAt, "--command-argv", string(argv), "--no-deliver", "--json")
	if err != nil {
		return problem.Failed("hone is installed, but its nightly job is not: %w", err).Next("start the Gateway and run the command again, or use --nightly cron")
	}
	return nil
}

// removeAutomation does not hold up the rest when the Gateway is down.
func (p *Plan) removeAutomation() error {
	var listing struct {
		Jobs []struct{ ID, Name string }
	}
	output, err := runProgram("", "openclaw", "automations", "list", "--all", "--json")
	if err == nil {
		err = json.NewDecoder(strings.NewReader(output[max(strings.IndexByte(output, '{'), 0):])).Decode(&listing)
	}
	for _, job := range listing.Jobs {
		if job.Name == jobName && err == nil {
			_, err = runProgram("", "openclaw", "automations", "remove", job.ID)
		}
	}
	if err != nil {
		p.todo("The job \"%s\" is still in OpenClaw (%v). With the Gateway running, remove it with `openclaw automations remove`.", jobName, err)
	}
	return nil
}

func runProgram(input, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), programWait)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Env = append(os.Environ(), "LC_MESSAGES=C", "LANGUAGE=")
	command.Stdin = strings.NewReader(input)
	command.Stdout = &stdout
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s: %w: %.300s", name, err, sanitize.Line(stderr.String()+stdout.String()))
	}
	return stdout.String(), nil
}
