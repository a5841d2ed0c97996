package event

import "strings"

// Type names what an event records. The part before the dot is its Family.
type Type string

// The types of event. Package payload says what each carries.
const (
	EntryAdded Type = "entry.added"
	// EntryRevised is an entry as its source now reads.
	EntryRevised   Type = "entry.revised"
	EntryAmended   Type = "entry.amended"
	EntryForgotten Type = "entry.forgotten"

	Run   Type = "session.run"
	Turn  Type = "session.turn"
	Reset Type = "session.reset"

	ProposalOpened    Type = "proposal.opened"
	ProposalShown     Type = "proposal.shown"
	ProposalRejected  Type = "proposal.rejected"
	ProposalWithdrawn Type = "proposal.withdrawn"
	ProposalReopened  Type = "proposal.reopened"
	ProposalApplied   Type = "proposal.applied"

	ChangeUndone     Type = "change.undone"
	ChangeRestored   Type = "change.restored"
	ChangePinned     Type = "change.pinned"
	ChangeUnpinned   Type = "change.unpinned"
	ChangeJudged     Type = "change.judged"
	ChangeOverdue    Type = "change.overdue"
	ChangeSuperseded Type = "change.superseded"
	// ChangeRepeated adds to a rule's evidence the turns in which the user had to ask for it again.
	ChangeRepeated Type = "change.repeated"

	// GuardStopped is a call that a guard kept from running.
	GuardStopped Type = "guard.stopped"

	BriefRead Type = "brief.read"

	DreamPassed Type = "dream.passed"
	DreamNoted  Type = "dream.noted"

	Scored Type = "score.recorded"

	NodeAdded   Type = "graph.added"
	NodeRemoved Type = "graph.removed"
	Linked      Type = "graph.linked"
	Unlinked    Type = "graph.unlinked"
	Merged      Type = "graph.merged"
	Unmerged    Type = "graph.unmerged"

	SummaryWritten Type = "summary.written"

	// Offered keeps imported guidance that became a proposal from being imported again.
	Offered Type = "import.offered"

	SkillUsed Type = "skill.used"
)

// Family is a group of types that are folded together.
type Family string

// The families.
const (
	Entries   Family = "entry"
	Sessions  Family = "session"
	Proposals Family = "proposal"
	Changes   Family = "change"
	Guards    Family = "guard"
	Briefs    Family = "brief"
	Dreams    Family = "dream"
	Scores    Family = "score"
	Graph     Family = "graph"
	Skills    Family = "skill"
)

// Family returns the type's family.
func (t Type) Family() Family {
	family, _, _ := strings.Cut(string(t), ".")
	return Family(family)
}
