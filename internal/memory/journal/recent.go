package journal

import (
	"time"

	"hone/internal/loop/capture"
	"hone/internal/model/entry"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
)

// Recent is what happened lately.
type Recent struct {
	Since   time.Time     `json:"since"`
	Entries []capture.Row `json:"entries"`
	Logs    []DayText     `json:"logs"`
}

// DayText is one day's file under memory/.
type DayText struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Lately returns the entries and daily logs of the last hours, or only the errors among them.
func Lately(w *workspace.Workspace, hours int, onlyFailed bool) (Recent, error) {
	found := Recent{Since: w.Now.Add(-time.Duration(hours) * time.Hour), Entries: []capture.Row{}, Logs: []DayText{}}
	filter := capture.Filter{Since: found.Since}
	if onlyFailed {
		filter.Kind = entry.Error
	}
	records, err := capture.List(w, filter)
	for _, record := range records {
		found.Entries = append(found.Entries, capture.RowOf(record))
	}
	for day := found.Since; err == nil && !onlyFailed && DailyLog(day) <= DailyLog(w.Now); day = day.AddDate(0, 0, 1) {
		var content []byte
		if content, err = w.Editor.OnDisk(DailyLog(day)); content != nil {
			found.Logs = append(found.Logs, DayText{DailyLog(day), w.Secrets.Redact(textfile.Decode(content))})
		}
	}
	return found, err
}
