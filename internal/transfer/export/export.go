// Package export writes what a workspace has learned in formats other than git.
package export

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/learnings"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
)

// Format is a way to write a workspace out.
type Format string

// The formats.
const (
	Learnings Format = "learnings" // a .learnings folder
	Report    Format = "report"    // Markdown for people
	JSON      Format = "json"
	Zip       Format = "zip" // self-improvement-llm's backup
)

// Formats lists them.
func Formats() []Format { return []Format{Learnings, Report, JSON, Zip} }

// Written says what an export wrote.
type Written struct {
	Format  Format   `json:"format"`
	Files   []string `json:"files"`
	Entries int      `json:"entries"`
	DryRun  bool     `json:"dry_run,omitempty"`
}

// exportMark opens an exported log, and is the comment that ends a zip.
const exportMark = "Exported by hone."

type output struct {
	path    string
	content []byte
}

// Render returns a format that is one file.
func Render(view *review.View, format Format) ([]byte, error) {
	records, err := view.W.Index.Entries(false)
	if err != nil {
		return nil, err
	}
	return render(view, format, records)
}

func render(view *review.View, format Format, records []*entry.Record) ([]byte, error) {
	switch format {
	case Report:
		return renderReport(view, records), nil
	case JSON:
		return renderJSON(view, records)
	case Zip:
		return renderZip(view, records)
	}
	return nil, problem.Usage("the format %s is three files", format).Next("give a folder")
}

// Write exports to a file or, for Learnings, a folder. It replaces only an earlier export.
func Write(view *review.View, format Format, destination string) (written Written, err error) {
	records, err := view.W.Index.Entries(false)
	if err != nil {
		return written, err
	}
	outputs := []output{{path: destination}}
	if format == Learnings {
		outputs = renderLogs(destination, records)
	} else if outputs[0].content, err = render(view, format, records); err != nil {
		return written, err
	}
	written = Written{Format: format, Entries: len(records), DryRun: view.W.IsDryRun()}
	for _, o := range outputs {
		if err := mayReplace(format, o.path); err != nil {
			return written, err
		}
		written.Files = append(written.Files, o.path)
	}
	if written.DryRun {
		return written, nil
	}
	for _, o := range outputs {
		if err = os.MkdirAll(filepath.Dir(o.path), 0o777); err == nil {
			err = fsutil.Replace(o.path, o.content, 0o666)
		}
		if err != nil {
			return written, cannotWrite(o.path, err)
		}
	}
	return written, nil
}

func cannotWrite(path string, err error) error {
	return problem.Failed("cannot write %s: %w", path, err).Next("choose a place that you can write to")
}

func mayReplace(format Format, path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return problem.Usage("%s is a folder or a device, not a file", path).Next("give a file's name, or - for standard output")
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if len(old) > 0 && !isExport(format, path, old) {
		return problem.Refused("%s holds text that no export wrote", path).
			Next("nothing was written; choose another place, or move that file away")
	}
	return nil
}

func isExport(format Format, path string, content []byte) bool {
	const openingBytes = 100
	opening := content[:min(len(content), openingBytes)]
	switch format {
	case Learnings:
		addedSince := func(e entry.Entry) bool { return e.Imported.Key == "" }
		return bytes.Contains(opening, []byte(exportMark)) &&
			!slices.ContainsFunc(learnings.Parse(path, content).Entries, addedSince)
	case Report:
		return bytes.HasPrefix(opening, []byte(reportTitle))
	case JSON:
		return bytes.Contains(opening, []byte(`"hone_export"`))
	case Zip:
		return bytes.HasPrefix(opening, []byte("PK")) && bytes.HasSuffix(content, []byte(exportMark))
	}
	return false
}

func renderLogs(folder string, records []*entry.Record) (outputs []output) {
	if filepath.Base(folder) != learnings.Folder {
		folder = filepath.Join(folder, learnings.Folder)
	}
	for _, log := range learnings.Logs() {
		var text strings.Builder
		text.WriteString("# " + log.Title + "\n\n" + exportMark + "\n\n---\n\n")
		for _, record := range records {
			if learnings.LogOf(record.Kind) == log {
				text.WriteString(learnings.Format(&record.Entry, capture.KeyOf(record)))
			}
		}
		outputs = append(outputs, output{filepath.Join(folder, log.Name), []byte(strings.TrimSuffix(text.String(), "\n"))})
	}
	return outputs
}
