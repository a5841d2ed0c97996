package claim

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hone/internal/model/entry"
	"hone/internal/store/workspace"
)

// Due is a claim that needs checking.
type Due struct {
	ID     string `json:"id"` // of its entry
	Name   string `json:"name,omitempty"`
	Claim  string `json:"claim"`
	Reason string `json:"reason"`
	// Check is how to check it, which depends on what makes it decay.
	Check   string             `json:"check"`
	Causes  []entry.DecayCause `json:"causes"`
	Rate    entry.DecayRate    `json:"rate"`
	Trigger string             `json:"trigger,omitempty"`
}

// ListDue returns the claims whose time has come, whose watched files have changed, or that are in doubt.
func ListDue(w *workspace.Workspace) ([]Due, error) {
	records, err := w.Index.WithClaims()
	due := []Due{}
	for _, record := range records {
		for _, claim := range record.Claims {
			if reason := whyDue(w, record, claim); reason != "" {
				due = append(due, Due{
					ID:      record.ID,
					Name:    claim.Name,
					Claim:   cmp.Or(claim.Text, record.Text),
					Reason:  reason,
					Check:   checkFor(claim.Causes),
					Causes:  append([]entry.DecayCause{}, claim.Causes...),
					Rate:    cmp.Or(claim.Rate, "unknown"),
					Trigger: claim.Trigger,
				})
			}
		}
	}
	return due, err
}

func whyDue(w *workspace.Workspace, record *entry.Record, claim entry.Claim) string {
	if claim.Disposition == entry.Retire {
		return ""
	}
	for _, file := range claim.Watch {
		if what := changeTo(w, file); what != "" {
			return what
		}
	}
	verified := lastVerified(claim, record.At)
	days := int(w.Now.Sub(cmp.Or(verified, record.At)).Hours() / 24)
	switch interval := daysBetweenChecks(claim.Rate); {
	case claim.Validation == entry.Unresolved:
		return "the last attempt did not settle it"
	case claim.Validation == entry.Contradicted:
		return "it is contradicted, and has not been revised or retired"
	case claim.Rate == "" && len(claim.Watch) == 0 && verified.IsZero():
		return "it has no rate of decay yet"
	case interval == 0 || days < interval:
		return ""
	case verified.IsZero():
		return fmt.Sprintf("it is %d days old, decays at a %s rate, and is not verified", days, claim.Rate)
	}
	return fmt.Sprintf("it decays at a %s rate, and was last verified %d days ago", claim.Rate, days)
}

// lastVerified ignores attempts that settled nothing, and checks of an earlier wording.
// Imported evidence may state neither its result nor its date.
func lastVerified(claim entry.Claim, logged time.Time) (last time.Time) {
	if claim.Validation != entry.Verified {
		return last
	}
	for _, evidence := range claim.Evidence {
		if cmp.Or(evidence.Result, claim.Validation) == entry.Verified && evidence.At.After(last) {
			last = evidence.At
		}
	}
	return cmp.Or(last, logged)
}

// daysBetweenChecks is 0 for a claim that only an event makes due.
func daysBetweenChecks(rate entry.DecayRate) int {
	return map[entry.DecayRate]int{entry.Fast: 3, entry.MediumRate: 30, entry.Slow: 180}[rate]
}

func checkFor(causes []entry.DecayCause) string {
	checks := map[entry.DecayCause]string{
		entry.Reality:    "look at the authoritative source, or at the environment, as it is today",
		entry.Decision:   "look for a later decision that supersedes it, and confirm that one's scope and that it is in effect",
		entry.Dependency: "find the version and configuration now in use, then test the behaviour on them",
		entry.Relevance:  "ask whether it still applies to the current work; disuse does not make it false",
	}
	var steps []string
	for _, cause := range causes {
		steps = append(steps, checks[cause])
	}
	return cmp.Or(strings.Join(steps, "; and "), "work out what could make it false, and record that with --decay and --rate")
}
