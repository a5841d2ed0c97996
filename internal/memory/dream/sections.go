package dream

import (
	"slices"

	"hone/internal/memory/dream/extract"
	"hone/internal/model/event"
	"hone/internal/model/payload"
	"hone/internal/store/workspace"
)

// sectionPrefix tells the key of a section from the hash of a passage.
const sectionPrefix = "s"

// section is a part of a daily log, without its secrets.
type section struct {
	extract.Section
	log dailyLog
	// key comes from its text alone, so a section that grows is read again, and one that is archived or repeated is not.
	key string
}

func (s section) first() int { return s.Lines[0].Number }
func (s section) last() int  { return s.Lines[len(s.Lines)-1].Number }

// overlaps reports whether a source cites any of the section's lines.
func (s section) overlaps(source string) bool {
	_, first, last, _ := parsePlace(source)
	return s.log.isCitedBy(source) && first <= s.last() && s.first() <= last
}

// sectionsOf returns each distinct section of the logs, oldest first.
func sectionsOf(w *workspace.Workspace, logs []dailyLog) (sections []section) {
	seen := map[string]bool{}
	for _, log := range logs {
		text, err := readLog(w, log.name)
		if err != nil || !log.hasSafeName(w) {
			continue // A dream reports it.
		}
		for _, part := range extract.Sections(w.Secrets.RedactKeepingLines(text)) {
			key := sectionPrefix + passageHash(part.Text())
			if !seen[key] {
				seen[key] = true
				sections = append(sections, section{part, log, key})
			}
		}
	}
	return sections
}

// progress is what the ledger knows of the logs' lines, by their hashes.
type progress struct {
	// passed are passages and read are sections that a model has dealt with. held sections are to be shown again.
	passed, read, held map[string]bool
	// noted are the lines that `hone note` wrote.
	noted map[string]bool
	// answers counts the answers so far.
	answers int
}

func loadProgress(w *workspace.Workspace) (progress, error) {
	p := progress{passed: map[string]bool{}, read: map[string]bool{}, held: map[string]bool{}, noted: map[string]bool{}}
	events, err := w.Index.Events(event.Dreams)
	for _, e := range events {
		// A payload that cannot be read marks nothing.
		switch e.Type {
		case event.DreamPassed:
			shown, _ := event.Payload[payload.Passed](e)
			addAll(p.passed, shown.Marks)
			addAll(p.read, shown.Sections)
			addAll(p.held, shown.Held)
			p.answers++
		case event.DreamNoted:
			note, _ := event.Payload[payload.Noted](e)
			addAll(p.noted, note.Lines)
		}
	}
	return p, err
}

func addAll(set map[string]bool, keys []string) {
	for _, key := range keys {
		set[key] = true
	}
}

// isNew reports whether no model has been shown a passage or section.
func (p progress) isNew(key string) bool { return !p.passed[key] && !p.read[key] && !p.held[key] }

func (p progress) unread(sections []section) []section {
	return slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return p.read[s.key] })
}
