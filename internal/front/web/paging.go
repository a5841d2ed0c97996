package web

import (
	"net/url"
	"strconv"
)

const rowsPerPage = 25

// pager is one page of a long list. Previous and Next are queries, or "" at an end.
type pager struct {
	Offset, End, Total int
	Previous, Next     string
}

// First counts from one.
func (p pager) First() int { return p.Offset + 1 }

func (r request) paginate(total int) pager {
	last := max((total+rowsPerPage-1)/rowsPerPage, 1)
	number, _ := strconv.Atoi(r.FormValue("page"))
	number = min(max(number, 1), last)
	p := pager{Offset: (number - 1) * rowsPerPage, End: min(number*rowsPerPage, total), Total: total}
	if number > 1 {
		p.Previous = r.queryWith("page", strconv.Itoa(number-1))
	}
	if number < last {
		p.Next = r.queryWith("page", strconv.Itoa(number+1))
	}
	return p
}

// queryWith is the present query with one value changed, from its first page.
func (r request) queryWith(name, value string) string {
	query := url.Values{}
	for key := range r.URL.Query() {
		if key != "page" && key != name {
			query.Set(key, r.FormValue(key))
		}
	}
	if value != "" {
		query.Set(name, value)
	}
	return "?" + query.Encode()
}

// filter is a link that narrows a list.
type filter struct {
	Label, Query string
	Count        int
	Current      bool
}

// filters offers "all", and each value that something has or that is chosen.
func filters[T ~string](r request, name string, values []T, counts map[T]int, label func(T) string) []filter {
	chosen := r.FormValue(name)
	all := []filter{{Label: "all", Query: r.queryWith(name, ""), Current: chosen == ""}}
	for _, value := range values {
		if counts[value] > 0 || string(value) == chosen {
			all = append(all, filter{label(value), r.queryWith(name, string(value)), counts[value], string(value) == chosen})
			all[0].Count += counts[value]
		}
	}
	return all
}

func asWords[T ~string](value T) string { return spaced(value) }
