package web

import (
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
	"hone/internal/problem"
)

// dreamItem is a line of a dream, with the lines that it rests on.
type dreamItem struct {
	review.ItemView
	Cited []review.Citation
}

func itemsOf(view *review.View, record *change.Record) (items []dreamItem) {
	for _, one := range view.ViewItems(record) {
		item := dreamItem{one, view.Citations(one.Sources)}
		for i, cited := range item.Cited {
			if strings.TrimLeft(cited.Line, "-* ") == one.Text {
				item.Cited[i].Line = "" // It would only say the item again.
			}
		}
		items = append(items, item)
	}
	return items
}

func drop(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	amendment := review.Amendment{Drop: r.PostForm["item"], Via: change.ByPage}
	if r.PostForm.Has("keep") {
		amendment.Drop = nil
		amendment.Keep = r.PostForm["item"]
	}
	if !amendment.EditsItems() {
		return decision{}, problem.Usage("no item was ticked").Next("tick some, and try again")
	}
	rest, err := r.tx.Revise(record.ID, amendment)
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "plain", Text: "Every item stays."}
	if rest.ID != record.ID {
		said = droppedNotice(r.view.DroppedBy(rest))
	}
	return decision{[]notice{said}, []string{"proposals", rest.ID}}, nil
}

func droppedNotice(items []change.Item) notice {
	if len(items) == 1 {
		text := "Dropped " + quoted(items[0].Text) + ". It will not be dreamt again, and the rest still waits for your decision."
		return notice{Tone: "plain", Text: text, Undo: items[0].ID}
	}
	said := notice{Tone: "plain", Text: "Dropped these. They will not be dreamt again, and the rest still waits for your decision."}
	for _, item := range items {
		said.Lines = append(said.Lines, item.Text)
	}
	return said
}
