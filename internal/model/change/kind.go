package change

// Kind is what a proposal or change does.
type Kind string

// The kinds. Each has a row in the table of traits.
const (
	Promotion  Kind = "promotion"
	Revert     Kind = "revert"
	Dream      Kind = "dream"
	Preference Kind = "preference"
	Skill      Kind = "skill"
	Guard      Kind = "guard"
	Recorded   Kind = "recorded" // an edit made by hand
)

// Traits are the policy for one kind. Code that treats kinds differently asks for a trait,
// and compares kinds only to find its own.
type Traits struct {
	Kind Kind
	// Noun is what messages call it.
	Noun string
	// Reviewed means that it can wait in the inbox.
	Reviewed bool
	// Measured means that it is verified against a pattern. Other changes stay until someone changes them.
	Measured bool
	// IsRule means that it is one rule in a slot of its own, which can be reworded, and can repeat or contradict another.
	IsRule bool
	// HasItems means that it is a list of items, each with a slot and sources of its own.
	HasItems bool
	// DecidesPattern means that approving or rejecting it is a decision about the pattern of its evidence.
	DecidesPattern bool
	// WaitsOnClaims means that it is withdrawn while a claim that it rests on is in doubt.
	WaitsOnClaims bool
	// KeptForever is why a change of this kind never makes way for another, or "".
	KeptForever string
	// UnaskedTriggers are the triggers with which hone proposes it by itself. Only those may apply without approval.
	UnaskedTriggers []Trigger
}

var traits = []Traits{
	{
		Kind: Promotion, Noun: "rule", Reviewed: true, Measured: true, IsRule: true, DecidesPattern: true, WaitsOnClaims: true,
		UnaskedTriggers: []Trigger{Recurrence, Instruction, CriticalFix},
	},
	{Kind: Revert, Noun: "revert", Reviewed: true, Measured: true, DecidesPattern: true},
	{Kind: Dream, Noun: "dream", Reviewed: true, HasItems: true, UnaskedTriggers: []Trigger{Inference}},
	{
		Kind: Preference, Noun: "preference", Reviewed: true, DecidesPattern: true, KeptForever: "it is a preference",
		UnaskedTriggers: []Trigger{Inference},
	},
	{Kind: Skill, Noun: "skill", Reviewed: true, DecidesPattern: true, WaitsOnClaims: true},
	{Kind: Guard, Noun: "guard", Reviewed: true},
	{Kind: Recorded, Noun: "edit", Measured: true, DecidesPattern: true},
}

// Traits returns the kind's policy. A kind from a later release has none, so hone does nothing with it by itself.
func (k Kind) Traits() Traits {
	for _, row := range traits {
		if row.Kind == k {
			return row
		}
	}
	return Traits{Kind: k, Noun: string(k)}
}

// ReviewedKinds lists the kinds that can wait in the inbox.
func ReviewedKinds() (kinds []Kind) {
	for _, row := range traits {
		if row.Reviewed {
			kinds = append(kinds, row.Kind)
		}
	}
	return kinds
}

// IsRule reports whether the proposal is one rule in a slot of its own.
func (p *Proposal) IsRule() bool { return p.Kind.Traits().IsRule }

// HasItems reports whether the proposal is a list of items.
func (p *Proposal) HasItems() bool { return p.Kind.Traits().HasItems }

// Measured reports whether a change is verified against a pattern.
func (p *Proposal) Measured() bool { return p.Kind.Traits().Measured }
