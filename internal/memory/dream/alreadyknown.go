package dream

import (
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/store/history"
)

// line is something that fills a slot now.
type line struct {
	history.ChangeState
	// item is zero for a rule that no dream wrote.
	item      change.Item
	statement extract.Statement
}

// replaceable reports whether a dream may take the line out. What a person pinned, reworded or promoted stays.
func (l line) replaceable() bool { return l.PartOf != "" && !l.Pinned && !l.Edited && l.OnDisk == "" }

// refusal is an earlier item that was rejected, dropped, reverted or replaced.
type refusal struct {
	item   change.Item
	reason string
	// until, if set, is the last day on which the refusal applies. A later mention may be proposed again.
	until string
}

func (r refusal) appliesOn(day string) bool { return r.until == "" || day <= r.until }

// memoryState is what guidance says, and what became of earlier dreams.
type memoryState struct {
	view     *review.View
	lines    []line
	refusals []refusal
	// refused caches the statements of refusals, which are slow to prepare.
	refused []extract.Statement
	progress
}

func itemsOf(view *review.View) map[string]change.Item {
	items := map[string]change.Item{}
	for _, dream := range view.Changes {
		for _, item := range dream.Record.Items {
			items[item.ID] = item
		}
	}
	return items
}

func readMemoryState(view *review.View) (k *memoryState, err error) {
	k = &memoryState{view: view}
	items := itemsOf(view)
	for _, s := range view.Rules() {
		item := items[s.ID]
		item.Text = strings.TrimPrefix(s.Body, "- ")
		k.lines = append(k.lines, line{s, item, extract.StatementOf(item.Gist())})
	}
	for _, s := range view.Items {
		switch s.Status {
		case history.Superseded:
			k.refusals = append(k.refusals, refusal{
				items[s.ID], "it was remembered, and made way for " + s.SupersededBy,
				max(items[s.ID].Seen, items[s.SupersededBy].Seen),
			})
		case history.Reverted:
			k.refusals = append(k.refusals, refusal{items[s.ID], "it was remembered as " + s.ID + ", and reverted", ""})
		case history.Absent:
			k.refusals = append(k.refusals, refusal{items[s.ID], "it was approved on another branch, as " + s.ID, items[s.ID].Seen})
		}
	}
	for _, record := range view.Records {
		if record.Rejected != nil && record.Applied == nil {
			for _, item := range record.Items {
				k.refusals = append(k.refusals, refusal{item, "it was rejected with dream " + view.Name(record), ""})
			}
		}
		for _, item := range view.DroppedBy(record) {
			k.refusals = append(k.refusals, refusal{item, "it was dropped at review", ""})
		}
	}
	k.progress, err = loadProgress(view.W)
	return k, err
}

func sharesPassage(a, b change.Item) bool {
	return slices.ContainsFunc(a.Marks, func(mark string) bool { return slices.Contains(b.Marks, mark) })
}

// onOtherTopics reports whether two items have different headings, so that neither can repeat or contradict the other.
func onOtherTopics(a, b change.Item) bool {
	return a.Topic != b.Topic && a.Topic != "" && b.Topic != ""
}

// whyHandled says what an earlier dream did with this very passage, or "".
func (k *memoryState) whyHandled(c candidate) string {
	covers := func(l line) bool { return sharesPassage(c.Item, l.item) && (c.Seen <= l.item.Seen || l.Edited) }
	if at := slices.IndexFunc(k.lines, covers); at >= 0 {
		return k.lines[at].Target + " has it already, as " + k.lines[at].ID
	}
	for _, r := range k.refusals {
		if sharesPassage(c.Item, r.item) && r.appliesOn(c.Seen) {
			return r.reason
		}
	}
	if k.passed[c.Marks[0]] && !c.isRequested() {
		return "the model that worded a dream left it out"
	}
	return ""
}

// whyNotNew says which guidance or earlier refusal already covers a candidate's wording, or "".
func (k *memoryState) whyNotNew(c candidate) string {
	for _, l := range k.lines {
		if slices.Contains(c.Obsoletes, l.ID) && l.item.Text != c.Text {
			continue
		}
		if onOtherTopics(l.item, c.Item) {
			continue
		}
		outdates := c.statement.Outdates(l.statement)
		resembles := !outdates && l.statement.Resembles(c.statement)
		extends := resembles && l.replaceable() && c.statement.Says(l.statement)
		switch {
		case l.statement.Says(c.statement), resembles && !extends:
			return l.Target + " says it already, in " + l.ID
		case l.item.Seen > c.Seen && (outdates || l.statement.Outdates(c.statement)):
			return "line " + l.ID + " of " + l.Target + " is newer"
		}
	}
	if place := k.view.Stated(extract.WithoutSubject(c.Gist())); place != "" {
		return place + " says it already"
	}
	for i, r := range k.refusals {
		if i == len(k.refused) {
			k.refused = append(k.refused, extract.StatementOf(r.item.Gist()))
		}
		// A merged line is bound to resemble the lines that went before it.
		if len(c.Obsoletes) > 0 && r.until != "" {
			continue
		}
		if r.appliesOn(c.Seen) && k.refused[i].Resembles(c.statement) && !c.statement.Outdates(k.refused[i]) {
			return r.reason
		}
	}
	return ""
}
