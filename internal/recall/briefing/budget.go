package briefing

import (
	"slices"

	"hone/internal/problem"
)

// Fit returns as much of the briefing as fits the budget, as measured by size. The note of what was left out counts too.
// Sections take turns, so that a long one cannot crowd the others out.
func (b *Briefing) Fit(budget int, size func(*Briefing) int) (*Briefing, error) {
	for _, terse := range []bool{false, true} {
		fitted := b.fill(budget, size, terse)
		// If the detailed note leaves no room for any item, try the terse one.
		lostEveryItem := b.hasItems() && !fitted.hasItems()
		if size(fitted) <= budget && (terse || !lostEveryItem) {
			return fitted, nil
		}
	}
	return nil, problem.Usage("a budget of %d characters cannot even say what was left out", budget).
		Next("give at least %d", size(b.first(make([]int, len(b.Sections)), true)))
}

func (b *Briefing) hasItems() bool {
	return slices.ContainsFunc(b.Sections, func(s Section) bool { return len(s.Items) > 0 })
}

func (b *Briefing) fill(budget int, size func(*Briefing) int, terse bool) *Briefing {
	counts := make([]int, len(b.Sections))
	full := make([]bool, len(b.Sections))
	for slices.Contains(full, false) {
		for i, section := range b.Sections {
			for turn := 0; turn <= section.extraTurns && !full[i]; turn++ {
				counts[i]++
				full[i] = counts[i] > len(section.Items) || size(b.first(counts, terse)) > budget
				if full[i] {
					counts[i]--
				}
			}
		}
	}
	return b.first(counts, terse)
}

// first returns the briefing with only the first counts[i] items of each section.
func (b *Briefing) first(counts []int, terse bool) *Briefing {
	cut := &Briefing{Sections: []Section{}, Skipped: b.Skipped, terse: terse}
	for i, section := range b.Sections {
		section.Omitted += len(section.Items) - counts[i]
		section.Items = append([]Item{}, section.Items[:counts[i]]...)
		cut.Omitted += section.Omitted
		if counts[i] > 0 || (section.Omitted > 0 && !terse) {
			cut.Sections = append(cut.Sections, section)
		}
	}
	return cut
}
