package hook

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"hone/internal/app/nightly"
	"hone/internal/external/hookio"
)

// startOverdueCycle starts the nightly cycle as a session begins, if the night passed without it, and leaves it to run.
func (c Call) startOverdueCycle(moment hookio.Moment) error {
	if !c.Background || moment != hookio.Start {
		return nil
	}
	mine, err := nightly.Claim(c.Options.Now)
	if mine {
		err = startCycle()
	}
	if err != nil {
		return fmt.Errorf("cannot start the overdue cycle: %w", err)
	}
	return nil
}

func startCycle() error {
	self, selfErr := os.Executable()
	log, err := os.Create(nightly.LogFile())
	if err := cmp.Or(err, selfErr); err != nil {
		return err
	}
	defer log.Close()
	cycle := exec.Command(self, "cycle", "--all")
	cycle.Dir = filepath.Dir(nightly.LogFile())
	cycle.Stdout = log
	cycle.Stderr = log
	cycle.SysProcAttr = detached()
	if err := cycle.Start(); err != nil {
		return err
	}
	return cycle.Process.Release()
}
