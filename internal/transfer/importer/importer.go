// Package importer reads what the older systems stored. Evidence goes to the ledger and guidance becomes proposals. It
// never writes to the source. It also has the two features of their scripts that no hone command offers.
package importer

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"hone/internal/external/legacy"
	"hone/internal/loop/capture"
	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/problem"
	"hone/internal/store/workspace"
)

const sourceHint = "give a folder, a backup zip or one file of an older system"

// Request says what to import.
type Request struct {
	Source, Project string
	// Input, if set, is read in place of Source.
	Input io.Reader
	// Samples keeps the test rows that self-improver ships with.
	Samples bool
	// Overwrite replaces daily logs and summaries that the workspace has with other text.
	Overwrite bool
	// Propose opens a proposal for each of the best lessons.
	Propose bool
}

// Tally counts things other than entries.
type Tally struct {
	Added int `json:"added"`
	Known int `json:"known"`
}

// Report says what an import did. The counts in Imported are of entries.
type Report struct {
	capture.Imported
	Changes     Tally `json:"changes"`
	Scores      Tally `json:"scores"`
	Nodes       Tally `json:"nodes"`
	Edges       Tally `json:"edges"`
	Notes       Tally `json:"notes"`
	Rules       Tally `json:"rules"`
	Preferences Tally `json:"preferences"`
	Skills      Tally `json:"skills"`
	// Proposals are those that were opened for rules, preferences and skills.
	Proposals []Opened            `json:"proposals"`
	Lessons   []review.Suggestion `json:"lessons"`
}

// Opened is a proposal for guidance that the older system had.
type Opened struct {
	ID     string `json:"id"`
	Target string `json:"target"`
	Text   string `json:"text"`
}

// Count is a Tally of what Noun names.
type Count struct {
	Noun string
	Tally
}

// Counts lists the tallies that are not empty.
func (r *Report) Counts() []Count {
	return slices.DeleteFunc([]Count{
		{"change", r.Changes}, {"score", r.Scores}, {"graph node", r.Nodes}, {"graph edge", r.Edges},
		{"memory file", r.Notes}, {"rule", r.Rules}, {"preference", r.Preferences}, {"skill", r.Skills},
	}, func(c Count) bool { return c.Tally == Tally{} })
}

// Err is nil unless there were failures and nothing at all could be read.
func (r *Report) Err() error {
	if len(r.Counts()) > 0 || r.Updated > 0 {
		return nil
	}
	return r.Imported.Err()
}

// parsedFile is the contents of one file.
type parsedFile struct {
	file
	legacy.Contents
	// name is what the ledger and messages call the file.
	name string
}

func (r *parsedFile) at(line int) string {
	if line == 0 {
		return r.name
	}
	return fmt.Sprintf("%s:%d", r.name, line)
}

// importRun is one import under way.
type importRun struct {
	Request
	w      *workspace.Workspace
	source *source
	parsed []*parsedFile
	report *Report
}

// Run imports whatever it recognises at the source.
func Run(w *workspace.Workspace, request Request) (*Report, error) {
	run := &importRun{Request: request, w: w, source: &source{},
		report: &Report{Imported: capture.NothingImported(), Proposals: []Opened{}, Lessons: []review.Suggestion{}}}
	logs := capture.Import{Project: request.Project, Depth: capture.DeepSearch}
	place, err := workspace.RealPath(request.Source)
	switch {
	case request.Input != nil:
		if run.source, err = inputSource(request.Input); err != nil {
			return nil, err
		}
	case errors.Is(err, fs.ErrNotExist):
		return nil, problem.Failed("cannot import %s: there is no such file or folder", request.Source).Next(sourceHint)
	case err != nil:
		return nil, problem.Failed("cannot import: %w", err).Next(sourceHint)
	case isFolder(place):
		run.source = folderSource(place, capture.DeepSearch)
		logs.Source = place
	case isZip(place):
		archive, err := zip.OpenReader(place)
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			return nil, problem.Failed("cannot read %s: %w", request.Source, err).
				Next("it may be cut short; copy or export it again")
		}
		defer archive.Close()
		run.source = zipSource(place, &archive.Reader, &run.report.Imported)
	default:
		if run.source = fileSource(place); len(run.source.files) == 0 {
			logs.Source = place
		}
	}
	logs.Rows = run.read()
	if err := logs.AddTo(&run.report.Imported, w); err != nil {
		return nil, err
	}
	err = review.Update(w, run.importAllButEntries)
	if err == nil && len(run.report.Files)+len(run.report.Skipped)+len(run.report.Counts()) == 0 {
		return nil, problem.Failed("there is no .learnings folder, and no file of an older system, at or below %s", request.Source).
			Next("give the folder that holds .learnings/, memory/.learning-trail.json, errors.jsonl or learnings/errors.json")
	}
	return run.report, err
}

func (run *importRun) nameOf(path string) string {
	name, _ := capture.Describe(run.w, run.source.place(path))
	return filepath.ToSlash(name)
}

func (run *importRun) reader() legacy.Reader {
	return legacy.Reader{Zone: time.Local, Redact: run.w.Secrets.Redact, Samples: run.Samples}
}

// read parses every file, and returns their entries.
func (run *importRun) read() (rows []entry.Entry) {
	for _, f := range run.source.files {
		r := &parsedFile{file: f, name: run.nameOf(f.path)}
		content, err := run.source.read(f.path)
		if err != nil {
			run.report.Reject(r.name, err)
			continue
		}
		r.Contents = run.reader().Read(f.format, f.path, content)
		run.parsed = append(run.parsed, r)
		run.report.Files = append(run.report.Files, r.name)
		for _, remark := range r.Skipped {
			if remark.Failed {
				run.report.Reject(r.at(remark.Line), errors.New(remark.Reason))
			} else {
				run.report.Pass(r.at(remark.Line), remark.Reason)
			}
		}
		for _, remark := range r.Warnings {
			run.report.Warnings = append(run.report.Warnings, problem.Skip{Source: r.at(remark.Line), Reason: remark.Reason})
		}
		for _, e := range r.Entries {
			e.Imported.File = r.name
		}
		rows = append(rows, r.Entries...)
	}
	return rows
}

// importAllButEntries imports all but the entries, which have to be there first.
func (run *importRun) importAllButEntries(tx *review.Tx) (err error) {
	run.copyNotes()
	if err := run.addScoresAndGraph(); err != nil {
		return err
	}
	if err := run.addChanges(tx); err != nil {
		return err
	}
	if err := run.proposeSkills(tx); err != nil {
		return err
	}
	run.proposePreferences(tx)
	if run.report.Lessons, err = tx.BestLessons(run.report.Files); err == nil && run.Propose {
		err = tx.ProposeLessons(run.report.Lessons)
	}
	return err
}

// proposeOnce calls open unless an earlier import did so under this id, so a rejected or reverted proposal does not
// come back. open returns nil if the workspace has that guidance already.
func (run *importRun) proposeOnce(tx *review.Tx, place string, tally *Tally, id string, open func() (*change.Record, error)) {
	known, err := run.w.Index.Knows(id)
	var record *change.Record
	if err == nil && !known {
		record, err = open()
	}
	if err == nil && record != nil {
		mark := event.New(event.Offered, record.ID, entry.FromImport, nil)
		mark.ID = id
		_, err = tx.W.Append("Note the import of "+record.ID, mark)
	}
	switch {
	case err != nil:
		run.report.Reject(place, err)
	case record == nil:
		tally.Known++
	default:
		tally.Added++
		run.report.Proposals = append(run.report.Proposals, Opened{record.ID, record.Target, record.Text})
	}
}
