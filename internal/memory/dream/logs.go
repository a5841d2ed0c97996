package dream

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

	"hone/internal/memory/journal"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
)

// dailyLog is a file under memory/ whose name starts with a date.
type dailyLog struct{ name, day string }

// isCalled reports whether a source names the log, with or without its folder.
func (l dailyLog) isCalled(name string) bool {
	return l.name == name || l.name == journal.Folder+"/"+name
}

func (l dailyLog) isCitedBy(source string) bool {
	name, _, _, isPlace := parsePlace(source)
	return isPlace && l.isCalled(name)
}

func (l dailyLog) hasSafeName(w *workspace.Workspace) bool {
	return w.Secrets.Redact(sanitize.Line(l.name)) == l.name
}

func dayOf(name string) (day string, isLog bool) {
	base := path.Base(name)
	if len(base) < len(time.DateOnly) || !slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(base))) {
		return "", false
	}
	day = base[:len(time.DateOnly)]
	_, err := time.Parse(time.DateOnly, day)
	return day, err == nil
}

// holdsLogs tells the folders that people sort logs into from those of summaries, skills and the host's dreams.
func holdsLogs(folder string) bool {
	name := strings.ToLower(strings.Trim(folder, "0123456789-_. "))
	return slices.Contains([]string{"", "daily", "logs", "journal", "diary", "archive", "archives", "archived", "old", "归档"}, name)
}

// listLogs returns every daily log, oldest first. It opens none of them.
func listLogs(w *workspace.Workspace) (logs []dailyLog, err error) {
	for folders := []string{journal.Folder}; len(folders) > 0; folders = folders[1:] {
		items, err := os.ReadDir(filepath.Join(w.Dir, folders[0]))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, item := range items {
			name := folders[0] + "/" + item.Name()
			if item.IsDir() && holdsLogs(item.Name()) {
				folders = append(folders, name)
			} else if day, isLog := dayOf(name); isLog && !item.IsDir() {
				logs = append(logs, dailyLog{name, day})
			}
		}
	}
	slices.SortStableFunc(logs, func(a, b dailyLog) int { return cmp.Compare(a.day, b.day) })
	return logs, nil
}

// window is the days that a dream reads: today, and so many before it.
type window struct {
	since time.Time
	logs  []dailyLog
	// newest is the day of the latest log that is older, or "".
	newest string
}

func (win window) names() (names []string) {
	for _, log := range win.logs {
		names = append(names, log.name)
	}
	return names
}

func windowOf(w *workspace.Workspace, request Request) (win window, err error) {
	const century = 36500
	days := request.Days
	if request.Everything {
		days = century
	}
	year, month, day := w.Now.Date()
	win.since = time.Date(year, month, day-min(cmp.Or(days, w.Config.DreamDays), century), 0, 0, 0, 0, w.Now.Location())
	logs, err := listLogs(w)
	// Another time zone may be a day ahead. A log that is dated later than that holds plans.
	first := win.since.Format(time.DateOnly)
	last := w.Now.AddDate(0, 0, 1).Format(time.DateOnly)
	for _, log := range logs {
		if log.day > last {
			break
		}
		if log.day >= first {
			win.logs = append(win.logs, log)
		} else {
			win.newest = log.day
		}
	}
	return win, err
}

// readLog returns a log's text without what hone wrote in it. Lines keep the numbers that an editor shows.
func readLog(w *workspace.Workspace, name string) (string, error) {
	resolved, err := w.Editor.Resolve(name)
	if err != nil {
		return "", err
	}
	content, err := w.Editor.OnDisk(resolved)
	if err != nil {
		return "", err
	}
	if text := string(content); strings.Contains(text, "\n") && !strings.Contains(text, "\x00") {
		// A pasted progress bar is one line, however many returns it has.
		content = []byte(strings.NewReplacer("\r\n", "\n", "\r", " ").Replace(text))
	}
	text := textfile.Decode(content)
	const bytesPerStrayNUL = 20
	if strings.Count(text, "\x00")*bytesPerStrayNUL > len(text) {
		return "", problem.Refused("it is binary")
	}
	return journal.WithoutDigests(text), nil
}

// place names lines of a log.
func place(name string, first, last int) string { return name + ":" + lineRange(first, last) }

func lineRange(first, last int) string {
	if last > first {
		return fmt.Sprintf("%d-%d", first, last)
	}
	return strconv.Itoa(first)
}

// parsePlace is the reverse of place.
func parsePlace(source string) (name string, first, last int, ok bool) {
	at := strings.LastIndexByte(source, ':')
	if at < 0 {
		return "", 0, 0, false
	}
	from, to, isRange := strings.Cut(source[at+1:], "-")
	first, err := strconv.Atoi(from)
	last = first
	if isRange && err == nil {
		last, err = strconv.Atoi(to)
	}
	return path.Clean(filepath.ToSlash(source[:at])), first, last, err == nil
}

// stamp changes whenever the files or the settings could make a dream come out differently.
// It costs one stat for each log in the window.
func stamp(w *workspace.Workspace, win window) string {
	head, _ := w.Repo.Head()
	settings := fmt.Sprintln(win.since.Unix(), head.Ref, w.Config.BlockBudget, w.Config.OverCapBudget, w.Config.FileCap)
	return settings + stampFiles(w, slices.Concat(change.GuidanceFiles, win.names()))
}

func stampFiles(w *workspace.Workspace, names []string) string {
	var state strings.Builder
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(w.Dir, name)); err == nil {
			fmt.Fprintln(&state, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return state.String()
}
