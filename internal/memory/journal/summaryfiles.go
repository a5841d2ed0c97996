package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// summaryFiles is the folder of summaries. It reads a file only when asked for it.
type summaryFiles struct {
	w    *workspace.Workspace
	ids  []string // in order
	read map[string]Summary
}

func openSummaries(w *workspace.Workspace) (*summaryFiles, error) {
	s := &summaryFiles{w: w, read: map[string]Summary{}}
	files, err := os.ReadDir(filepath.Join(w.Dir, filepath.FromSlash(SummaryFolder)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Failed("cannot read %s: %w", SummaryFolder, err).Next("make it a folder that you can read")
	}
	for _, file := range files {
		if id, isMarkdown := strings.CutSuffix(file.Name(), ".md"); isMarkdown && !file.IsDir() {
			s.ids = append(s.ids, id)
		}
	}
	return s, nil
}

func summaryPath(id string) string { return path.Join(SummaryFolder, id+".md") }

func (s *summaryFiles) text(id string) (string, error) {
	content, err := s.w.Editor.OnDisk(summaryPath(id))
	return textfile.Decode(content), err
}

func (s *summaryFiles) summary(id string) Summary {
	if _, known := s.read[id]; !known {
		text, err := s.text(id)
		if err != nil {
			s.w.Warn("skipped a summary: " + err.Error())
		}
		s.read[id] = parseSummary(summaryPath(id), text)
	}
	return s.read[id]
}

// between returns the ids of some days, and of a day either side for the sake of time zones.
func (s *summaryFiles) between(from, until time.Time) []string {
	first, _ := slices.BinarySearch(s.ids, from.AddDate(0, 0, -1).Format(time.DateOnly))
	last, _ := slices.BinarySearch(s.ids, until.AddDate(0, 0, 2).Format(time.DateOnly))
	return s.ids[first:max(first, last)]
}

// covered is how far the summaries of a session reach, or zero.
func (s *summaryFiles) covered(sess Session) (until time.Time) {
	for _, id := range s.between(sess.Start(), sess.Over) {
		if summary := s.summary(id); summary.Session == sess.name() {
			until = stretch{summary.From, summary.Until}.reachInto(sess, until)
		}
	}
	return until
}

// sessionName is a session's id in a form that cannot end the comment that holds it.
func sessionName(id string) string { return strings.ReplaceAll(id, ">", "›") }

// nextID numbers a summary after the others of its day.
func (s *summaryFiles) nextID(at time.Time) string {
	day := at.Format(time.DateOnly)
	highest := 0
	for _, id := range s.between(at, at) {
		if rest, sameDay := strings.CutPrefix(id, day+"-"); sameDay {
			number, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
			highest = max(highest, number)
		}
	}
	return fmt.Sprintf("%s-%03d", day, highest+1)
}

// add numbers a summary and writes it, with its digest.
func (s *summaryFiles) add(summary *Summary) error {
	summary.ID = s.nextID(summary.Until)
	summary.Path = summaryPath(summary.ID)
	full, err := locate(s.w, summary.Path)
	if err != nil {
		return err
	}
	// The digest goes first: after a crash the summary is still missing, so both get another try.
	if digest := summary.digest(); !hasBlock(s.w, summary.Until, digest) {
		if _, err := appendToLog(s.w, summary.Until, digest); err != nil {
			return err
		}
	}
	if !s.w.IsDryRun() {
		draft := filepath.Join(filepath.Dir(full), ".summary.hone-draft")
		if err := fsutil.ReplaceVia(draft, full, []byte(summary.Markdown()), 0o666); err != nil {
			return err
		}
	}
	*summary = parseSummary(summary.Path, summary.Markdown())
	at, _ := slices.BinarySearch(s.ids, summary.ID)
	s.ids = slices.Insert(s.ids, at, summary.ID)
	s.read[summary.ID] = *summary
	return nil
}

// Summaries lists the summaries, oldest first: those from a day on if since is set, and the last few if limit is.
func Summaries(w *workspace.Workspace, since time.Time, limit int) ([]Summary, error) {
	s, err := openSummaries(w)
	if err != nil {
		return nil, err
	}
	first, _ := slices.BinarySearch(s.ids, since.Format(time.DateOnly))
	summaries := []Summary{}
	for _, id := range s.ids[max(first, len(s.ids)-cmp.Or(limit, len(s.ids))):] {
		summaries = append(summaries, s.summary(id))
	}
	return summaries, nil
}

// Show returns the summary that an id, a prefix or a path names, and its text. With no id it is the latest.
func Show(w *workspace.Workspace, given string) (summary Summary, text string, err error) {
	s, err := openSummaries(w)
	if err != nil {
		return summary, "", err
	}
	want := strings.TrimSuffix(strings.TrimPrefix(given, SummaryFolder+"/"), ".md")
	matches := slices.DeleteFunc(s.ids, func(id string) bool { return !strings.HasPrefix(id, want) })
	switch {
	case len(matches) == 0:
		return summary, "", problem.Failed("%s", strings.TrimSpace("there is no summary "+given)).Next("see `hone session list`")
	case slices.Contains(matches, want):
		matches = []string{want}
	case len(matches) > 1 && want != "":
		return summary, "", workspace.Ambiguous(given, matches)
	}
	id := matches[len(matches)-1]
	text, err = s.text(id)
	return parseSummary(summaryPath(id), text), text, err
}
