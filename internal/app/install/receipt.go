package install

import (
	"bytes"
	"encoding/json"
	"time"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
)

// receipts is what uninstall cannot work out from a host's own files.
type receipts struct {
	Installs []*receipt `json:"installs"`
	Nightly  Scheduler  `json:"nightly,omitempty"`
	// NightlyBinary is the hone that the job runs.
	NightlyBinary string `json:"nightly_binary,omitempty"`
	// NightlySince is when the user asked for the job.
	NightlySince time.Time `json:"nightly_since,omitzero"`

	path  string
	saved []byte
}

type receipt struct {
	Host      string `json:"host"`
	Home      string `json:"home"`
	Binary    string `json:"binary"`
	Workspace string `json:"workspace"`
	// Cap is how many characters of a file this host loads.
	Cap int `json:"cap,omitempty"`
	// Switched holds the settings that were changed to switch an overlap off.
	Switched []switched `json:"switched,omitempty"`
	// Shelved holds the SKILL.md files that were renamed.
	Shelved []string `json:"shelved,omitempty"`
}

// switched is a setting's value before and after, as written. Was is empty if it had none.
type switched struct {
	Path []string `json:"path"`
	Was  string   `json:"was"`
	Now  string   `json:"now"`
}

func loadReceipts() (*receipts, error) {
	path, err := workspace.InstallsFile()
	if err != nil {
		return nil, err
	}
	all := &receipts{path: path}
	if all.saved, err = readFile(all.path); all.saved == nil {
		return all, err
	}
	if err := json.Unmarshal(all.saved, all); err != nil {
		return nil, problem.Failed("%s is damaged: %w", all.path, err).Next("delete it; uninstall will then not know what install switched off")
	}
	return all, nil
}

func (p *Plan) readReceipts() (err error) {
	if p.receipts, err = loadReceipts(); err != nil {
		return err
	}
	for _, r := range p.receipts.Installs {
		if r.Host == p.Host && r.Home == p.home {
			p.receipt = r
		}
	}
	if p.receipt == nil {
		p.receipt = &receipt{Host: p.Host, Home: p.home}
		p.receipts.Installs = append(p.receipts.Installs, p.receipt)
	}
	return nil
}

func (r *receipts) save() error {
	if len(r.Installs) == 0 && r.Nightly == "" {
		return fsutil.Remove(r.path)
	}
	content, err := json.MarshalIndent(r, "", "  ")
	if content = append(content, '\n'); err != nil || bytes.Equal(content, r.saved) {
		return err
	}
	r.saved = content
	return fsutil.Replace(r.path, content, 0o666)
}

// Installed is a host that hone was installed into.
type Installed struct {
	Host, Binary, Workspace string
	// Outdated says what the host lacks until hone is installed again, or "".
	Outdated string
}

// List returns this user's installs.
func List() (all []Installed, err error) {
	found, err := loadReceipts()
	if err != nil {
		return nil, err
	}
	for _, r := range found.Installs {
		all = append(all, Installed{r.Host, r.Binary, r.Workspace, r.outdated()})
	}
	return all, nil
}
