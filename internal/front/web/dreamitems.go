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
	rest, err := r.tx.Revise(record.ID, review.Amendment{Drop: []string{r.PostFormValue("item")}, Via: change.ByPage})
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "plain", Text: "Dropped. It will not be dreamt again, and the rest still waits for your decision."}
	return decision{[]notice{said}, []string{"proposals", rest.ID}}, nil
}
