package entry

import (
	"cmp"
	"slices"
	"time"
)

// Claim is the reusable inference behind an entry. The incident never expires;
// the claim can, and is maintained apart from the entry's status.
type Claim struct {
	Name        string          `json:"name,omitempty"` // tells apart several claims of one entry
	Text        string          `json:"text,omitempty"`
	Scope       string          `json:"scope,omitempty"`
	Authority   string          `json:"authority,omitempty"`
	Causes      []DecayCause    `json:"causes,omitempty"` // empty when unknown
	Rate        DecayRate       `json:"rate,omitempty"`   // empty when unknown
	Trigger     string          `json:"trigger,omitempty"`
	Validation  Validation      `json:"validation,omitempty"`
	Evidence    []ClaimEvidence `json:"evidence,omitempty"`
	Disposition Disposition     `json:"disposition,omitempty"`
	Reason      string          `json:"reason,omitempty"` // for the disposition
	Guidance    string          `json:"guidance,omitempty"`
	// Watch holds the files whose change calls for a check.
	Watch []WatchedFile `json:"watch,omitempty"`
}

// ClaimUnknowns names the parts of a claim that an amendment clears. An empty field of the amendment's claim leaves one as it is.
type ClaimUnknowns struct {
	Causes bool `json:"causes,omitempty"`
	Rate   bool `json:"rate,omitempty"`
}

// WatchedFile is a file and its digest when the claim was last verified; "" if it did not exist.
type WatchedFile struct {
	Path   string `json:"path"`
	Digest string `json:"digest,omitempty"`
}

// mergeClaim sets the fields that update gives. Evidence is only ever added.
func (e *Entry) mergeClaim(update Claim, unknown ClaimUnknowns) {
	at := slices.IndexFunc(e.Claims, func(c Claim) bool { return c.Name == update.Name })
	if at < 0 {
		at = len(e.Claims)
		e.Claims = append(e.Claims, Claim{Name: update.Name, Validation: Unchecked, Disposition: Retain})
	}
	claim := &e.Claims[at]
	if unknown.Causes {
		claim.Causes = nil
	}
	if unknown.Rate {
		claim.Rate = ""
	}
	claim.Text = cmp.Or(update.Text, claim.Text)
	claim.Scope = cmp.Or(update.Scope, claim.Scope)
	claim.Authority = cmp.Or(update.Authority, claim.Authority)
	claim.Rate = cmp.Or(update.Rate, claim.Rate)
	claim.Trigger = cmp.Or(update.Trigger, claim.Trigger)
	claim.Validation = cmp.Or(update.Validation, claim.Validation)
	claim.Disposition = cmp.Or(update.Disposition, claim.Disposition)
	claim.Reason = cmp.Or(update.Reason, claim.Reason)
	claim.Guidance = cmp.Or(update.Guidance, claim.Guidance)
	claim.Evidence = append(claim.Evidence, update.Evidence...)
	if len(update.Causes) > 0 {
		claim.Causes = update.Causes
	}
	for _, file := range update.Watch {
		claim.Watch = append(slices.DeleteFunc(claim.Watch, func(w WatchedFile) bool { return w.Path == file.Path }), file)
	}
}

// ClaimEvidence is one dated check of a claim.
type ClaimEvidence struct {
	At     time.Time  `json:"at,omitzero"`
	Text   string     `json:"text"`
	Result Validation `json:"result,omitempty"`
}

// DecayCause is what can make a claim stop holding. It decides how to check the claim.
type DecayCause string

// The causes of decay.
const (
	Reality    DecayCause = "reality"
	Decision   DecayCause = "decision"
	Dependency DecayCause = "dependency"
	Relevance  DecayCause = "relevance"
)

// DecayCauses lists every cause.
var DecayCauses = []DecayCause{Reality, Decision, Dependency, Relevance}

// DecayRate decides when to check a claim.
type DecayRate string

// The rates of decay.
const (
	Fast       DecayRate = "fast"
	MediumRate DecayRate = "medium"
	Slow       DecayRate = "slow"
	Durable    DecayRate = "durable"
)

// DecayRates lists every rate, fastest first.
var DecayRates = []DecayRate{Fast, MediumRate, Slow, Durable}

// Validation is how well the evidence supports a claim.
type Validation string

// The states of validation.
const (
	Unchecked    Validation = "pending"
	Verified     Validation = "verified"
	Unresolved   Validation = "unresolved"
	Contradicted Validation = "contradicted"
)

// Validations lists every state of validation.
var Validations = []Validation{Unchecked, Verified, Unresolved, Contradicted}

// Disposition is what should become of the guidance that rests on a claim.
type Disposition string

// The dispositions.
const (
	Retain      Disposition = "retain"
	Revise      Disposition = "revise"
	Externalize Disposition = "externalize"
	Retire      Disposition = "retire"
)

// Dispositions lists every disposition.
var Dispositions = []Disposition{Retain, Revise, Externalize, Retire}

// Disproof is "retired" or "contradicted" if one of the entry's claims no longer holds, and otherwise "".
func (r *Record) Disproof() string {
	for _, claim := range r.Claims {
		switch {
		case claim.Disposition == Retire:
			return "retired"
		case claim.Validation == Contradicted:
			return "contradicted"
		}
	}
	return ""
}

// InDoubt reports whether the last check of the claim went against it, or settled nothing.
func (c Claim) InDoubt() bool { return c.Validation == Contradicted || c.Validation == Unresolved }

// Doubt says why the entry's claims forbid making guidance of it, or "".
func (r *Record) Doubt() string {
	for _, claim := range r.Claims {
		switch {
		case claim.InDoubt():
			return "its claim is " + string(claim.Validation)
		case claim.Disposition == Retire:
			return "its claim was retired"
		}
	}
	return ""
}
