package capture

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/external/learnings"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// maxLogBytes bounds one file of a .learnings folder.
const maxLogBytes = 32 << 20

// Import says what to import.
type Import struct {
	Source  string
	Project string // in place of the one that the source's folder suggests
	Depth   int
	// CountOnly finds what would be imported, and adds nothing.
	CountOnly bool
	// Rows are entries that were read from other files, and go in the same commit. Each has its Imported.File and Key.
	Rows []entry.Entry
}

// Imported says what an import did.
type Imported struct {
	Intake
	Updated  int            `json:"updated"`
	Warnings []problem.Skip `json:"warnings"`
	// Files names the logs that were read, as their entries do.
	Files []string `json:"files"`
}

// NothingImported is the result to which an import adds.
func NothingImported() Imported {
	return Imported{Intake: Intake{Skipped: []problem.Skip{}}, Warnings: []problem.Skip{}, Files: []string{}}
}

// Run imports `.learnings` logs in one ledger commit. It only ever reads the source.
func (i Import) Run(w *workspace.Workspace) (Imported, error) {
	result := NothingImported()
	err := i.AddTo(&result, w)
	return result, err
}

// AddTo is Run as part of a larger import. With no Source it adds only the Rows.
func (i Import) AddTo(result *Imported, w *workspace.Workspace) (err error) {
	var paths []string
	if i.Source != "" {
		paths, err = findLogs(i.Source, i.Depth, &result.Intake)
	}
	if err != nil || len(paths)+len(i.Rows) == 0 {
		return err
	}
	entries := i.admitted(w, i.Rows, "", result)
	for _, path := range paths {
		entries = append(entries, i.read(w, path, result)...)
	}
	return w.Write(func() error {
		known, err := w.Index.Imported()
		if err != nil {
			return err
		}
		b := newBatch(w)
		if err := b.addImported(entries, known, result); err != nil || i.CountOnly {
			return err
		}
		_, err = w.Append(fmt.Sprintf("Import %d new and %d changed entries", result.Added, result.Updated), b.events...)
		return err
	})
}

func readLog(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, problem.Failed("not an ordinary file")
	case info.Size() > maxLogBytes:
		return nil, problem.Refused("over the limit of %d MB", maxLogBytes>>20).Next("split the file")
	case !slices.Contains([]string{".md", ".markdown", ".txt", ""}, strings.ToLower(filepath.Ext(path))):
		return nil, problem.Failed("not a Markdown log").Next("event lines go to `hone ingest`")
	}
	return os.ReadFile(path)
}

func (i Import) read(w *workspace.Workspace, path string, result *Imported) (entries []*entry.Entry) {
	name, project := Describe(w, path)
	content, err := readLog(path)
	if err != nil {
		result.Reject(name, err)
		return nil
	}
	result.Files = append(result.Files, name)
	// Redacting before parsing catches a secret whose label the parser would take away.
	parsed := learnings.Parse(filepath.Base(path), []byte(w.Secrets.Redact(textfile.Decode(content))))
	place := func(line int) string { return fmt.Sprintf("%s:%d", name, line) }
	for _, skip := range parsed.Skipped {
		result.list(problem.Skip{Source: place(skip.Line), Reason: skip.Reason, Boilerplate: skip.Boilerplate})
	}
	for _, warning := range parsed.Warnings {
		result.Warnings = append(result.Warnings, problem.Skip{Source: place(warning.Line), Reason: warning.Reason})
	}
	for at := range parsed.Entries {
		parsed.Entries[at].Imported.File = name
	}
	return i.admitted(w, parsed.Entries, project, result)
}

func (i Import) admitted(w *workspace.Workspace, read []entry.Entry, project string, result *Imported) (entries []*entry.Entry) {
	for _, e := range read {
		e.Project = cmp.Or(i.Project, e.Project, project)
		if e.At.IsZero() {
			e.At = w.Now
		}
		key := e.Imported.Key // A user's pattern for secrets may happen to fit a hash.
		if err := admit(w, &e); err != nil {
			result.Reject(placeOf(&e), err)
			continue
		}
		e.Imported.Key = key
		entries = append(entries, &e)
	}
	return entries
}

func placeOf(e *entry.Entry) string { return fmt.Sprintf("%s:%d", e.Imported.File, e.Imported.Line) }
