package ingest

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"hone/internal/external/host"
	"hone/internal/external/host/known"
	"hone/internal/external/transcript"
	"hone/internal/loop/capture"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// detectionLines is how far into a file its format must show.
const detectionLines = 200

func (j *job) readLines(s source, input io.Reader) error {
	if s.path != Stdin && s.modified.Before(j.Since) {
		j.feed.Intake.Omit(tooOld, 1)
		return nil
	}
	lines := textfile.NewLines(input)
	if file, seeks := input.(io.Seeker); seeks && s.regular {
		m, found := parseMark(s.mark)
		unchanged := found && m.Size == s.size && m.Modified.Equal(s.modified)
		if unchanged || (found && lines.SkipTo(m.Position)) {
			j.passed += m.Steps
			if unchanged {
				return nil
			}
			return j.readTranscript(s, lines, m)
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return capture.ReadFailure(s.name(), err)
		}
		lines = textfile.NewLines(input)
	}
	format, err := j.detectFormat(s, lines)
	switch {
	case err != nil || format.unknown():
		return err
	case format.own:
		return j.feed.AddLines(s.name(), lines, func() { j.advance(lines.Offset) })
	}
	session, _, _ := strings.Cut(filepath.Base(s.name()), ".jsonl")
	reader := transcript.NewReader(session)
	if format.host.PrepareReader != nil && s.regular {
		format.host.PrepareReader(reader, s.path)
	}
	return j.readTranscript(s, lines, mark{Host: format.host.Name, Reader: reader})
}

// fileFormat is either hone's own event lines or a host's transcript.
type fileFormat struct {
	own  bool
	host *host.Profile
}

func (f fileFormat) unknown() bool { return !f.own && f.host == nil }

// detectFormat reads up to the first line that shows the format, and leaves that line to be read again.
func (j *job) detectFormat(s source, lines *textfile.Lines) (format fileFormat, err error) {
	// What is wrong with these lines depends on the format: a transcript may have types that hone does not know.
	type undecidedLine struct {
		number int
		err    error
		object bool
	}
	var undecided []undecidedLine
	for text, err := range lines.All() {
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return format, capture.ReadFailure(s.name(), err)
		}
		shape, isObject := transcript.ShapeOf(text)
		if shape.IsOwn() {
			format.own = true
		} else if isObject {
			format.host = known.OwnerOf(shape)
		}
		if !format.unknown() {
			lines.Unread()
			break
		}
		if err == nil {
			err = capture.CheckLine(j.w, text)
		}
		if undecided = append(undecided, undecidedLine{lines.Number, err, isObject}); len(undecided) == detectionLines {
			break
		}
	}
	if format.unknown() && len(undecided) == 0 && s.path != Stdin {
		j.feed.Intake.Pass(s.name(), "it is empty")
	}
	if format.unknown() && len(undecided) == detectionLines {
		j.feed.Intake.Reject(s.name(), problem.Failed("its first %d lines are neither a transcript nor event lines", detectionLines).
			Next("see `hone ingest --help` for what it reads"))
		return format, nil
	}
	for _, d := range undecided {
		if d.err != nil && (format.host == nil || !d.object) {
			j.feed.Intake.Reject(fmt.Sprintf("%s:%d", s.name(), d.number), d.err)
		}
	}
	return format, nil
}

func (j *job) readTranscript(s source, lines *textfile.Lines, m mark) error {
	keep := func() {
		if s.regular {
			j.saveMark(j.markKey(s.path, ""), m)
		}
	}
	m.Size = 0
	for text, err := range lines.All() {
		if err != nil && problem.ClassOf(err) != problem.Refusal {
			return capture.ReadFailure(s.name(), err)
		}
		var found transcript.Found
		if err == nil {
			found, err = m.read(text)
		}
		place := func() string { return fmt.Sprintf("%s:%d", s.name(), lines.Number) }
		switch {
		case err != nil && lines.Unfinished:
			j.feed.Intake.Pass(place(), "the last line is unfinished; it is read once the host has written the rest")
			keep()
			return nil
		case err != nil:
			j.feed.Intake.Reject(place(), err)
		case !j.take(&m, found):
			return nil
		}
		m.Position = lines.Position
		if lines.Unfinished {
			m.Position.Number-- // Its line break may still come.
		}
		j.advance(lines.Offset)
		if j.feed.Full() {
			keep()
			if err := j.startCommit(); err != nil {
				return err
			}
		}
	}
	if m.Steps == 0 {
		j.feed.Intake.Omit(stepless, 1)
	}
	m.Size = s.size
	m.Modified = s.modified
	keep()
	return nil
}
