// Package journal keeps the files under memory/: the daily logs, the summaries
// of sessions, and the snapshots that commit them.
package journal

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/markdown"
	"hone/internal/text/sanitize"
)

// Where the journal lies in a workspace.
const (
	Folder        = "memory"
	SummaryFolder = Folder + "/sessions"
)

// DailyLog is the path of the log for a moment's day.
func DailyLog(at time.Time) string { return path.Join(Folder, at.Format(time.DateOnly)+".md") }

// Noted says where a note went.
type Noted struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Note appends a timed section to the daily log of a moment. The title may be empty.
func Note(w *workspace.Workspace, at time.Time, title, text string) (noted Noted, err error) {
	if err := errors.Join(w.Clean(&text), w.Clean(&title)); err != nil {
		return noted, err
	}
	if text = asBlock(text); text == "" {
		return noted, problem.Usage("the note is empty").Next(`say something: hone note "Moved the API to port 8443"`)
	}
	heading := "## " + at.Format("15:04")
	if title = sanitize.Rule(title); title != "" {
		heading += " - " + title
	}
	noted = Noted{Path: DailyLog(at), Text: text, DryRun: w.IsDryRun()}
	err = w.Lock(func() error {
		first, err := appendToLog(w, at, heading+"\n\n"+text+"\n")
		noted.Line = first + 2 // past the heading and the blank line
		return err
	})
	if err != nil || noted.DryRun {
		return noted, err
	}
	// The note is safe in the log by now, so failing here would only make someone write it twice.
	if err := recordNote(w, at, text); err != nil {
		w.Warn("the note was written, but a dream will take it for an ordinary line: " + problem.Explain(err))
	}
	return noted, nil
}

// NoteKey identifies a line that Note wrote to the log of a day, wherever that log is moved.
func NoteKey(day, line string) string {
	const length = 12
	return event.SourceID(day + " " + strings.TrimSpace(line))[:length]
}

// recordNote tells dreams that these lines were written on purpose. The log itself gets no marker.
func recordNote(w *workspace.Workspace, at time.Time, text string) error {
	var noted payload.Noted
	for line := range strings.Lines(text) {
		noted.Lines = append(noted.Lines, NoteKey(at.Format(time.DateOnly), line))
	}
	return w.Write(func() error {
		_, err := w.Append("Note in the daily log", event.New(event.DreamNoted, "", entry.FromAgent, noted))
		return err
	})
}

// asBlock keeps a note's Markdown, but lets it neither forge a marker nor leave a code fence open over later notes.
func asBlock(text string) string {
	text = strings.TrimSpace(strings.NewReplacer("<!--", "‹!--", "-->", "--›").Replace(sanitize.Terminal(text)))
	var fences markdown.Scanner
	for line := range strings.Lines(text) {
		fences.Scan(line)
	}
	if unclosed := fences.Open.Marks; unclosed != "" {
		text += "\n" + unclosed
	}
	return text
}

// locate returns where a file of the journal is on disk. A link may not lead it out of the workspace.
func locate(w *workspace.Workspace, name string) (string, error) {
	resolved, err := w.Editor.Resolve(name)
	if err != nil {
		return "", problem.Refused("cannot write %s: %w", name, err).Next("make %s a folder inside the workspace", Folder)
	}
	return filepath.Join(w.Dir, filepath.FromSlash(resolved)), nil
}

// appendToLog adds a block with one write to the end of the file, so that an agent that appends
// at the same moment loses nothing. It returns the block's first line.
func appendToLog(w *workspace.Workspace, at time.Time, block string) (line int, err error) {
	full, err := locate(w, DailyLog(at))
	if err != nil {
		return 0, err
	}
	old, err := os.ReadFile(full)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return 0, err
	}
	saved := savedAs(old)
	text := saved.decode(old)
	lead := "\n\n"
	switch {
	case strings.Trim(text, "\ufeff") == "":
		lead = "# " + at.Format(time.DateOnly) + "\n\n"
	case strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, "\n\r\n"):
		lead = ""
	case strings.HasSuffix(text, "\n"):
		lead = "\n"
	}
	line = strings.Count(text+lead, "\n") + 1
	block = lead + block
	if strings.Contains(text, "\r\n") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	if w.IsDryRun() {
		return line, nil
	}
	return line, appendBytes(full, saved.encode(block))
}

func appendBytes(full string, data []byte) error {
	if err := errors.Join(fsutil.Step("write", full), os.MkdirAll(filepath.Dir(full), 0o777)); err != nil {
		return err
	}
	file, err := os.OpenFile(full, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	fsutil.SyncDir(filepath.Dir(full))
	return err
}

// The lines that enclose a session's digest in a daily log.
const (
	digestBegin = "<!-- hone:digest -->"
	digestEnd   = "<!-- /hone:digest -->"
)

// WithoutDigests blanks the lines that hone itself wrote in a daily log. The other lines keep their numbers.
func WithoutDigests(log string) string {
	const longest = 8 // A digest that lost its end marker must not hide the rest of the day.
	lines := strings.Split(log, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) != digestBegin {
			continue
		}
		for end := i; end < min(i+longest, len(lines)); end++ {
			if strings.TrimSpace(lines[end]) == digestEnd {
				clear(lines[i : end+1])
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// hasBlock reports whether a daily log already holds some text, however the file was saved.
func hasBlock(w *workspace.Workspace, at time.Time, block string) bool {
	log, _ := w.Editor.OnDisk(DailyLog(at))
	return strings.Contains(strings.ReplaceAll(savedAs(log).decode(log), "\r\n", "\n"), block)
}
