package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/text/secret"
	"hone/internal/text/textdiff"
	"hone/internal/text/textfile"
)

const maxFileBytes = 8 << 20

// draft is a file as it was read and as it will be. Nil content means that it is not there.
type draft struct {
	path, purpose string
	before, after []byte
	// own marks a file that is hone's from end to end, so that its diff would tell the user nothing.
	own bool
	// linked marks a file reached through a link, which must go on leading somewhere.
	linked bool
}

// open starts or resumes the edit of a file. A link is followed, so that it stays a link.
func (p *Plan) open(path, purpose string) (*draft, error) {
	d := &draft{path: path, purpose: purpose}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if d.path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, problem.Refused("%s is a link that leads nowhere", path).Next("mend or delete it; nothing was changed")
		}
		d.linked = true
	}
	for _, earlier := range p.drafts {
		if earlier.path == d.path {
			return earlier, nil
		}
	}
	var err error
	if d.before, err = readFile(d.path); err != nil {
		return nil, err
	}
	d.after, p.drafts = d.before, append(p.drafts, d)
	return d, nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, problem.Refused("%s is not an ordinary file of at most %d MB", path, maxFileBytes>>20).Next("move it aside; nothing was changed")
	}
	return os.ReadFile(path)
}

// text is the content to edit. UTF-16, which no host reads, becomes UTF-8.
func (d *draft) text() []byte {
	if bytes.IndexByte(d.after, 0) >= 0 {
		return []byte(textfile.Decode(d.after))
	}
	return d.after
}

// setOrRemove takes the result of an edit. A file that is left with nothing but blank goes.
func (d *draft) setOrRemove(content []byte, blank string) {
	d.after = content
	if strings.TrimSpace(string(content)) == blank && !d.linked {
		d.after = nil
	}
}

// provide plans one of hone's own files, or its removal.
func (p *Plan) provide(path, purpose string, content []byte) error {
	d, err := p.open(path, purpose)
	if err != nil {
		return err
	}
	d.own = true
	d.after = content
	if p.request.Remove {
		d.after = nil
	}
	return nil
}

func (d *draft) changed() bool {
	return (d.before == nil) != (d.after == nil) || !bytes.Equal(d.before, d.after)
}

func (d *draft) step() Step {
	step := Step{Action: "edit", Path: d.path, Summary: d.purpose, apply: d.write}
	switch {
	case d.before == nil:
		step.Action = "create"
	case d.after == nil:
		step.Action = "remove"
	}
	switch {
	case bytes.IndexByte(d.before, 0) >= 0 && d.after != nil:
		step.Summary += "; saved as UTF-8, since the host cannot read UTF-16"
		step.Diff = shownDiff(filepath.Base(d.path), []byte(textfile.Decode(d.before)), d.after)
	case !d.own:
		step.Diff = shownDiff(filepath.Base(d.path), d.before, d.after)
	}
	return step
}

// shownDiff is redacted: the lines around an edit may hold the user's keys, and an agent may be reading.
func shownDiff(name string, before, after []byte) string {
	return new(secret.Scanner).Redact(textdiff.Unified(name, before, after))
}

func changedMeanwhile(what string) error {
	return problem.Refused("%s changed after the preview was made", what).Next("run the command again")
}

func (d *draft) checkUnchanged() error {
	now, err := readFile(d.path)
	if err == nil && !bytes.Equal(now, d.before) {
		return changedMeanwhile(d.path)
	}
	return err
}

func (d *draft) write() error {
	if d.after == nil {
		err := fsutil.Remove(d.path)
		if d.own {
			_ = os.Remove(filepath.Dir(d.path)) // Only an empty folder goes.
		}
		return err
	}
	// A host's settings come to hold keys, so new ones are private.
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(d.path); err == nil {
		mode = info.Mode().Perm()
	} else if d.own || filepath.Ext(d.path) == ".md" {
		mode = 0o644
	}
	if err := fsutil.ReplaceVia(d.path+".hone-new", d.path, d.after, mode); err != nil || d.before == nil {
		return err
	}
	return os.Chmod(d.path, mode) // The umask may have taken bits away.
}
