package skills

import (
	"bytes"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/text/sanitize"
	"hone/internal/text/textdiff"
)

const byteOrderMark = "\ufeff"

// file is one file of a skill, on its way into a proposal.
type file struct {
	path string // with links resolved
	old  []byte // nil if there is no such file
	// text is what it should hold, with LF line endings. None deletes it.
	text string
}

// readFile reads a file as an open proposal, which may be nil, would leave it.
func readFile(view *review.View, name string, waiting *change.Record) (f file, err error) {
	if f.path, err = view.W.Editor.Resolve(name); err != nil {
		return f, err
	}
	if f.old, err = view.W.Editor.Base(f.path); err != nil {
		return f, err
	}
	content := f.old
	if waiting != nil {
		if at := slices.IndexFunc(waiting.Edits, func(e change.Edit) bool { return e.Path == f.path }); at >= 0 {
			if proposed, fits := textdiff.Apply(f.old, waiting.Edits[at].Hunks); fits {
				content = proposed
			}
		}
	}
	f.text = plainText(content)
	return f, nil
}

func plainText(content []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
}

// addTo puts the file's edit into a proposal, in the line endings that the file has.
func (f file) addTo(view *review.View, p *change.Proposal) error {
	if f.text == plainText(f.old) {
		return nil
	}
	var after []byte
	if text := f.text; text != "" {
		if bytes.Contains(f.old, []byte("\r\n")) {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if bytes.HasPrefix(f.old, []byte(byteOrderMark)) {
			text = byteOrderMark + text
		}
		after = []byte(text)
	}
	_, added := textdiff.Changed(f.old, after)
	p.Warnings = append(p.Warnings, sanitize.Flags(strings.TrimPrefix(strings.Join(added, "\n"), byteOrderMark))...)
	return view.AddPatch(p, f.path, f.old, after)
}
