package web

import (
	"strings"

	"hone/internal/loop/review"
	"hone/internal/model/change"
)

// dreamItem is a line of a dream, with the lines that it rests on.
type dreamItem struct {
	review.ItemView
	Cited []review.Citation
}

func itemsOf(d *review.Desk, record *change.Record) (items []dreamItem) {
	for _, view := range d.ViewItems(record) {
		item := dreamItem{view, d.Citations(view.Sources)}
		for i, cited := range item.Cited {
			if strings.TrimLeft(cited.Line, "-* ") == view.Text {
				item.Cited[i].Line = "" // It would only say the item again.
			}
		}
		items = append(items, item)
	}
	return items
}

func drop(r request) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	rest, err := r.desk.Revise(record.ID, review.Amendment{Drop: []string{r.PostFormValue("item")}, Via: change.ByPage})
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "plain", Text: "Dropped. It will not be dreamt again, and the rest still waits for your decision."}
	return decision{[]notice{said}, []string{"proposals", rest.ID}}, nil
}
