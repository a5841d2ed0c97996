package pattern

import (
	"slices"
	"strings"
	"time"

	"hone/internal/model/entry"
)

// The points that make up a score.
const (
	perOccurrence = 10
	fullRecency   = 30 // less one for each day since the last occurrence

	securityArea  = 50
	behaviourArea = 30
	toolingArea   = 20
	otherArea     = 10
)

// priorityPoints is indexed by rank, from low to critical.
var priorityPoints = [...]int{10, 30, 60, 100}

// Worth ranks lessons against each other. Its Base is the points for priority, occurrences and area.
type Worth struct {
	Base int
	Last int64 // when it last occurred, in Unix seconds
}

// Worth is zero for a pattern with no entries.
func (p Pattern) Worth() Worth {
	if len(p.Entries) == 0 {
		return Worth{}
	}
	base := priorityPoints[p.Priority().Rank()] + perOccurrence*p.Count() + p.areaWeight()
	return Worth{base, p.Latest().LastOccurred().Unix()}
}

// At is the score, which adds the points for recency.
func (w Worth) At(now time.Time) int {
	const day = 24 * 60 * 60
	return w.Base + int(min(max(fullRecency-(now.Unix()-w.Last)/day, 0), fullRecency))
}

// Score is the pattern's worth now.
func (p Pattern) Score(now time.Time) int { return p.Worth().At(now) }

func (p Pattern) areaWeight() (weight int) {
	if p.Security() {
		return securityArea
	}
	for _, record := range p.Entries {
		switch area := strings.ToLower(record.Area); {
		case record.Kind == entry.Correction || strings.HasPrefix(area, "behavio"):
			weight = max(weight, behaviourArea)
		case record.Kind == entry.Error || slices.Contains([]string{"tooling", "config", "infra"}, area):
			weight = max(weight, toolingArea)
		default:
			weight = max(weight, otherArea)
		}
	}
	return weight
}
