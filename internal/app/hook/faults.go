package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/text/sanitize"
	"hone/internal/text/secret"
)

// faultBytes bounds each of the log's two files.
const faultBytes = 32 << 10

// Fault is something that went wrong in a hook, where nobody was there to see it.
type Fault struct {
	At    time.Time `json:"at"`
	Host  string    `json:"host"`
	Event string    `json:"event,omitempty"`
	// Workspace is empty if the hook could open none.
	Workspace string `json:"workspace,omitempty"`
	Error     string `json:"error"`
	Next      string `json:"next,omitempty"`
}

// faultFiles returns the older and the newer half of the log. It is the user's, since the fault may be that there is no workspace.
func faultFiles() (older, newer string, err error) {
	dir, err := os.UserConfigDir()
	newer = filepath.Join(dir, "hone", "hook-faults.jsonl")
	return newer + ".old", newer, err
}

// NoteFault keeps an error, if there is one, for `doctor`.
func (c Call) NoteFault(dir, event string, err error) {
	if err == nil {
		return
	}
	clean := func(text string) string { return sanitize.Clip(new(secret.Scanner).Redact(text), 400) }
	fault := Fault{c.Options.Now, clean(c.Host), clean(event), dir, clean(err.Error()), clean(problem.HintOf(err))}
	c.Options.Warn(clean(problem.Explain(err)))
	older, newer, err := faultFiles()
	if err != nil {
		return
	}
	if info, err := os.Stat(newer); err == nil && info.Size() > faultBytes {
		_ = os.Rename(newer, older)
	}
	line, _ := json.Marshal(fault)
	_ = appendLine(newer, string(line)) // There is nowhere left to report to.
}

// Faults returns what went wrong lately in a workspace, or outside of any, oldest first.
func Faults(dir string) (faults []Fault) {
	for _, fault := range allFaults() {
		if fault.concerns(dir) {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (f Fault) concerns(dir string) bool { return f.Workspace == "" || f.Workspace == dir }

func allFaults() (faults []Fault) {
	older, newer, err := faultFiles()
	if err != nil {
		return nil
	}
	for _, path := range []string{older, newer} {
		content, _ := os.ReadFile(path)
		for line := range bytes.Lines(content) {
			var fault Fault
			if json.Unmarshal(line, &fault) == nil {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// ClearFaults forgets the faults that Faults returns.
func ClearFaults(dir string) error {
	older, newer, err := faultFiles()
	if err != nil {
		return err
	}
	var kept bytes.Buffer
	for _, fault := range allFaults() {
		if !fault.concerns(dir) {
			err = errors.Join(err, json.NewEncoder(&kept).Encode(fault))
		}
	}
	return errors.Join(err, fsutil.Replace(newer, kept.Bytes(), 0o666), fsutil.Remove(older))
}
