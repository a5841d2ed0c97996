// Package nightly knows when the nightly cycle last started, and whether it is overdue.
// A machine that is asleep or off at night misses its scheduler's job.
package nightly

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hone/internal/store/workspace"
)

const (
	dueHour, dueMinute = 3, 30
	// leastGap keeps a job that the user moved to another hour from being run twice.
	leastGap = 20 * time.Hour
)

func path(name string) string {
	installs, _ := workspace.InstallsFile() // With no such folder nobody has asked for a cycle.
	return filepath.Join(filepath.Dir(installs), name)
}

// LogFile holds the output of the last run.
func LogFile() string { return path("cycle.log") }

func stampFile() string { return path("cycle.started") }

// NoteStart records that a cycle of every workspace starts, if the user asked for a nightly one.
func NoteStart(now time.Time) error {
	if workspace.ReadInstalls().Nightly == "" {
		return nil
	}
	return os.WriteFile(stampFile(), []byte(now.Format(time.RFC3339)+"\n"), 0o666)
}

// Claim reports whether the caller is to start an overdue cycle. Of several at once, only one is.
// The start is noted first, so that a cycle which fails is not tried again by every session.
func Claim(now time.Time) (bool, error) {
	installs := workspace.ReadInstalls()
	if installs.Nightly == "" || !isOverdue(now, installs.NightlySince, lastStart()) {
		return false, nil
	}
	lock := flock.New(path("cycle.lock"))
	if mine, err := lock.TryLock(); !mine {
		return false, err
	}
	defer lock.Close()
	if !isOverdue(now, installs.NightlySince, lastStart()) {
		return false, nil
	}
	err := NoteStart(now)
	return err == nil, err
}

func lastStart() time.Time {
	content, _ := os.ReadFile(stampFile())
	last, _ := time.Parse(time.RFC3339, strings.TrimSpace(string(content)))
	return last
}

func isOverdue(now, asked, last time.Time) bool {
	due := time.Date(now.Year(), now.Month(), now.Day(), dueHour, dueMinute, 0, 0, now.Location())
	if due.After(now) {
		due = due.AddDate(0, 0, -1)
	}
	clockWasWrong := last.Sub(now) > leastGap
	wasMissed := last.Before(due) && now.Sub(last) >= leastGap
	return asked.Before(due) && (wasMissed || clockWasWrong)
}
