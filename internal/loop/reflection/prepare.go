package reflection

import (
	"strconv"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/brief"
	"hone/internal/problem"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// A reader that takes longer than this over a brief starts afresh.
const readingTime = 6 * time.Hour

// reading is the brief that someone is going through page by page. It is only cached:
// if it is lost, an answer marks less as read, and the rest is shown again.
type reading struct {
	Request string
	// Until fixes the evidence, so that pages do not shift as the conversation goes on.
	Until, Started time.Time
	Pages          int
	// Procedures is the end of the brief, kept since every tool call of the reader could change it.
	Procedures []brief.Line
}

func readingKey() index.Key { return index.NewKey("reflect.reading") }

// pageKey holds the keys of the evidence on a printed page. Pages have one each, since agents fetch them side by side.
func (r reading) pageKey(number int) index.Key {
	return index.NewKey("reflect.page."+strconv.Itoa(number), r.Request, r.Until.UnixMicro())
}

func (r Request) String() string {
	if r.Days == nil {
		return "new in " + r.Project
	}
	return strconv.Itoa(*r.Days) + " days in " + r.Project
}

// Prepare returns one page of a brief. It stores nothing but a cached note of what the page showed.
func Prepare(view *review.View, request Request, number int) (brief.Page, error) {
	b, err := newBuilder(view, request)
	if err != nil {
		return brief.Page{}, err
	}
	current, found := index.Load[reading](b.w.Index, readingKey())
	continues := found && number > 1 && current.Request == request.String() && b.w.Now.Sub(current.Started).Abs() < readingTime
	if continues {
		b.until = current.Until
	} else {
		current = reading{Request: request.String(), Until: b.until, Started: b.w.Now}
	}
	lines, err := b.lines(maxBriefBytes)
	if err != nil {
		return brief.Page{}, err
	}
	if !continues {
		if current.Procedures, err = b.procedureLines(view, lines, maxBriefBytes); err != nil {
			return brief.Page{}, err
		}
	}
	lines = append(lines, current.Procedures...)
	pages := layoutFor(lines).Pages(lines)
	if number < 1 || number > len(pages) {
		return brief.Page{}, problem.Usage("the brief has no page %d", number).Next("give a page from 1 to %d", len(pages))
	}
	current.Pages = len(pages)
	index.Store(b.w.Index, readingKey(), current)
	index.Store(b.w.Index, current.pageKey(number), pages[number-1].Keys())
	return pages[number-1], nil
}

// printedKeys names the evidence on the pages of the latest brief that were printed.
func printedKeys(w *workspace.Workspace) (keys []string) {
	current, _ := index.Load[reading](w.Index, readingKey())
	for number := 1; number <= current.Pages; number++ {
		shown, _ := index.Load[[]string](w.Index, current.pageKey(number))
		keys = append(keys, shown...)
	}
	return keys
}
