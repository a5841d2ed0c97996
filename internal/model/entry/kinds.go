package entry

import (
	"slices"
)

// Kind says what sort of thing happened.
type Kind string

// The kinds of entry.
const (
	Error        Kind = "error"
	Correction   Kind = "correction"
	Learning     Kind = "learning"
	Insight      Kind = "insight"
	KnowledgeGap Kind = "knowledge_gap"
	BestPractice Kind = "best_practice"
	Recovery     Kind = "recovery"
	Feature      Kind = "feature"
)

// Kinds lists every kind.
var Kinds = []Kind{Error, Correction, Learning, Insight, KnowledgeGap, BestPractice, Recovery, Feature}

// Status tracks whether the matter is dealt with.
type Status string

// The statuses. Unknown is for an imported entry that states none.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Resolved   Status = "resolved"
	WontFix    Status = "wont_fix"
	Promoted   Status = "promoted"
	Unknown    Status = "unknown"
)

// Statuses lists every status.
var Statuses = []Status{Pending, InProgress, Resolved, WontFix, Promoted, Unknown}

// Open reports whether the matter still waits for someone.
func (s Status) Open() bool {
	return s == Pending || s == InProgress
}

// Priority says how much an entry matters.
type Priority string

// The priorities.
const (
	Low      Priority = "low"
	Medium   Priority = "medium"
	High     Priority = "high"
	Critical Priority = "critical"
)

// Priorities lists every priority, lowest first.
var Priorities = []Priority{Low, Medium, High, Critical}

// Rank orders priorities: 0 for Low, 3 for Critical.
func (p Priority) Rank() int {
	return max(slices.Index(Priorities, p), 0)
}

// Origin says whose words an entry holds.
type Origin string

// The origins.
const (
	FromUser   Origin = "user"
	FromAgent  Origin = "agent"
	FromTool   Origin = "tool"
	FromImport Origin = "import"
)

// Origins lists every origin.
var Origins = []Origin{FromUser, FromAgent, FromTool, FromImport}
