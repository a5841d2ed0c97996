package cli

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/urfave/cli/v2"

	"hone/internal/front/web"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

func uiCommands() []command {
	return []command{{
		name: "ui", summary: "review proposals and browse the history on a local page", example: "ui --port 8377 --no-open", run: runUI,
		flags: []cli.Flag{
			&cli.IntFlag{Name: "port", Usage: "listen on port `N` of 127.0.0.1", DefaultText: "a free one"},
			toggle("no-open", "print the address, and do not open a browser"),
		},
	}}
}

func runUI(c *call) error {
	port := c.Int("port")
	if port < 0 || port > 65535 {
		return problem.Usage("%d is not a port", port).Next("give one from 1 to 65535, or leave --port out")
	}
	w, err := c.open(c.namedWorkspace())
	if err != nil {
		return err
	}
	dir := w.Dir
	c.closeWorkspace()
	server, err := web.Listen(port, func(warn func(string)) (*workspace.Workspace, error) {
		// The clock moves on between requests.
		if err := c.readEnvironment(); err != nil {
			return nil, err
		}
		c.options.Warn = warn
		return workspace.Open(dir, c.options)
	})
	if err != nil {
		return err
	}
	stopped, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(stopped, stop) // a second Ctrl-C does not wait

	err = c.result(struct {
		URL       string `json:"url"`
		Workspace string `json:"workspace"`
	}{server.URL(), dir}, func() {
		c.say("Reviewing %s at\n\n  %s\n\nAnyone on this machine who has that address can approve changes. Ctrl-C stops the page.", dir, server.URL())
	})
	if err == nil {
		err = c.flush()
	}
	if err != nil {
		return err
	}
	if !c.Bool("no-open") && !c.asJSON && terminalOf(c.App.Writer) != nil {
		c.launchBrowser(server.LaunchURL())
	}
	return server.Serve(stopped)
}

// launchBrowser does nothing where there is no desktop, as over ssh: a text browser would take over the terminal.
func (c *call) launchBrowser(address string) {
	var launcher *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		launcher = exec.Command("open", address)
	case runtime.GOOS == "windows":
		launcher = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "":
		launcher = exec.Command("xdg-open", address)
	default:
		return
	}
	if err := launcher.Start(); err != nil {
		c.options.Warn("could not open a browser, so open the address yourself: " + err.Error())
		return
	}
	go func() { _ = launcher.Wait() }()
}
