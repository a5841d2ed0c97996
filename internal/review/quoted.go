package review

import (
	"bytes"
	"io/fs"
	"os"
	"time"

	"hone/internal/entry"
)

// quotedAdvice names the summaries and daily logs that still cite an entry, in text that hone did not write and so does not edit.
func (d *Desk) quotedAdvice(record *entry.Record) (advice []string) {
	files := os.DirFS(d.W.Dir)
	// A summary is filed under the day on which its session ended, in the user's time zone.
	for day := -1; day <= 2; day++ {
		date := record.At.AddDate(0, 0, day).Format(time.DateOnly)
		names, _ := fs.Glob(files, "memory/sessions/"+date+"*.md") // The pattern is valid.
		for _, name := range append(names, "memory/"+date+".md") {
			if content, _ := d.W.Editor.OnDisk(name); bytes.Contains(content, []byte(record.ID)) {
				advice = append(advice, name+" quotes it; edit that file by hand, and mind that your branch's history may have it too")
			}
		}
	}
	return advice
}
