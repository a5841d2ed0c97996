package capture

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hone/internal/entry"
	"hone/internal/event"
	"hone/internal/learnings"
	"hone/internal/problem"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// MaxLogBytes bounds one file of a .learnings folder.
const MaxLogBytes = 32 << 20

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
	Updated  int    `json:"updated"`
	Warnings []Skip `json:"warnings"`
	// Files names the logs that were read, as their entries do.
	Files []string `json:"files"`
}

// NothingImported is the result to which an import adds.
func NothingImported() Imported {
	return Imported{Intake: Intake{Skipped: []Skip{}}, Warnings: []Skip{}, Files: []string{}}
}

// Pass notes something that is not meant to be imported.
func (i *Imported) Pass(source, reason string) { i.skip(source, reason) }

// Fail notes something that could not be imported.
func (i *Imported) Fail(source string, err error) { i.reject(source, err) }

// Run imports `.learnings` logs in one ledger commit. It only ever reads the source.
func (i Import) Run(w *workspace.Workspace) (result Imported, err error) {
	result = NothingImported()
	return result, i.AddTo(&result, w)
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
	case info.Size() > MaxLogBytes:
		return nil, problem.Refused("over the limit of %d MB", MaxLogBytes>>20).Next("split the file")
	case !slices.Contains([]string{".md", ".markdown", ".txt", ""}, strings.ToLower(filepath.Ext(path))):
		return nil, problem.Failed("not a Markdown log").Next("event lines go to `hone ingest`")
	}
	return os.ReadFile(path)
}

func (i Import) read(w *workspace.Workspace, path string, result *Imported) (entries []*entry.Entry) {
	name, project := Describe(w, path)
	content, err := readLog(path)
	if err != nil {
		result.reject(name, err)
		return nil
	}
	result.Files = append(result.Files, name)
	// Redacting before parsing catches a secret whose label the parser would take away.
	parsed := learnings.Parse(filepath.Base(path), []byte(w.Secrets.Redact(textfile.Decode(content))))
	place := func(line int) string { return fmt.Sprintf("%s:%d", name, line) }
	for _, skip := range parsed.Skipped {
		result.skip(place(skip.Line), skip.Reason)
	}
	for _, warning := range parsed.Warnings {
		result.Warnings = append(result.Warnings, Skip{Source: place(warning.Line), Reason: warning.Reason})
	}
	for at := range parsed.Entries {
		parsed.Entries[at].Imported.File = name
	}
	return i.admitted(w, parsed.Entries, project, result)
}

func (i Import) admitted(w *workspace.Workspace, read []entry.Entry, project string, result *Imported) (entries []*entry.Entry) {
	for _, e := range read {
		if e.Project = cmp.Or(i.Project, e.Project, project); e.At.IsZero() {
			e.At = w.Now
		}
		key := e.Imported.Key // A user's pattern for secrets may happen to fit a hash.
		if err := admit(w, &e); err != nil {
			result.reject(fmt.Sprintf("%s:%d", e.Imported.File, e.Imported.Line), err)
			continue
		}
		e.Imported.Key = key
		entries = append(entries, &e)
	}
	return entries
}

func writtenDate(e *entry.Entry) string {
	if e.Imported.Undated {
		return ""
	}
	return e.At.UTC().Format(time.RFC3339)
}

// contentID is the same wherever the entry's file lies, so two machines that import it count it once.
func contentID(e *entry.Entry) string {
	return event.SourceID("import", writtenDate(e), e.Imported.Raw)
}

const identityLevels = 4

// identities are the ways to recognise an entry whose text has changed, surest first.
// Old ids repeat, so an id alone is trusted only within one file, and last.
func identities(e *entry.Entry) [identityLevels]string {
	alias, file := strings.Join(e.Aliases, " "), e.Imported.File
	keys := [identityLevels]string{event.SourceID(alias, writtenDate(e), e.Title, e.Text)}
	if alias != "" || e.Title != "" {
		keys[1] = event.SourceID(file, alias, e.Title, writtenDate(e))
	}
	if alias != "" {
		keys[2], keys[3] = event.SourceID(file, alias, e.Text), event.SourceID(file, alias, writtenDate(e))
	}
	return keys
}

// addImported matches each entry of the source with at most one that is known, and adds what is new or changed.
func (b *batch) addImported(entries []*entry.Entry, known []*entry.Record, result *Imported) error {
	entries, known, err := b.addKeyed(entries, known, result)
	if err != nil {
		return err
	}
	byContent, matched := map[string]*entry.Record{}, map[*entry.Record]bool{}
	for _, record := range known {
		byContent[contentID(&record.Entry)] = record
	}
	seen := map[string]bool{}
	var unmatched []*entry.Entry
	for _, e := range entries {
		id := contentID(e)
		switch {
		case seen[id]:
			result.skip(fmt.Sprintf("%s:%d", e.Imported.File, e.Imported.Line), "an exact copy of an earlier entry")
		case byContent[id] != nil:
			matched[byContent[id]] = true
			result.Known++
		default:
			unmatched = append(unmatched, e)
		}
		seen[id] = true
	}
	entries, err = b.reviseImported(unmatched, known, matched, result)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if known, err := seenBefore(b.w, e); err != nil {
			return err
		} else if known {
			result.Known++
			continue
		}
		if err := b.addEntry(contentID(e), e); err != nil {
			return err
		}
		result.Added++
	}
	return nil
}

// reviseImported records the entries that changed in their source, and returns the rest.
func (b *batch) reviseImported(entries []*entry.Entry, known []*entry.Record, matched map[*entry.Record]bool, result *Imported) (_ []*entry.Entry, err error) {
	for level := range identityLevels {
		candidates := map[string]*entry.Record{}
		for _, record := range known {
			if key := identities(&record.Entry)[level]; key != "" && !matched[record] {
				candidates[key] = record
			}
		}
		entries = slices.DeleteFunc(entries, func(e *entry.Entry) bool {
			record := candidates[identities(e)[level]]
			if record == nil || matched[record] || err != nil {
				return false
			}
			matched[record] = true
			err = b.revise(record, e, result)
			return true
		})
	}
	return entries, err
}

func (b *batch) revise(record *entry.Record, e *entry.Entry, result *Imported) error {
	// A second copy of the folder that still has an earlier wording must not undo a later one.
	id := event.SourceID("revision", record.Event, contentID(e))
	known, err := b.w.Index.Knows(id)
	if isOldCopy := (known || contentID(e) == record.Event) && e.Imported.File != record.Imported.File; isOldCopy || record.Forgotten {
		result.Known++
		return err
	}
	if known {
		id = ""
	}
	b.addRevision(record, e, id)
	result.Updated++
	return err
}

// addRevision puts e in the place of a record. With no id, the event gets a random one.
func (b *batch) addRevision(record *entry.Record, e *entry.Entry, id string) {
	if e.ID, e.Project = record.ID, cmp.Or(record.Project, e.Project); e.Imported.Undated {
		e.At = record.At
	}
	revision := event.New(event.EntryRevised, record.Event, entry.FromImport, e)
	revision.ID = cmp.Or(id, revision.ID)
	b.events = append(b.events, revision)
}
