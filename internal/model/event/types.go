package event

import "strings"

// Type names what an event records. The part before the dot is its Family.
type Type string

// The types of event, with their payloads.
const (
	EntryAdded     Type = "entry.added"     // entry.Entry
	EntryRevised   Type = "entry.revised"   // entry.Entry, as its source now reads
	EntryAmended   Type = "entry.amended"   // entry.Amendment
	EntryForgotten Type = "entry.forgotten" // none

	Run   Type = "session.run"   // session.Activity
	Turn  Type = "session.turn"  // session.Activity
	Reset Type = "session.reset" // session.Activity

	ProposalOpened    Type = "proposal.opened"    // change.Proposal
	ProposalShown     Type = "proposal.shown"     // none
	ProposalRejected  Type = "proposal.rejected"  // change.Closing
	ProposalWithdrawn Type = "proposal.withdrawn" // change.Closing
	ProposalApplied   Type = "proposal.applied"   // change.Approval

	ChangeUndone     Type = "change.undone"     // change.Undoing
	ChangePinned     Type = "change.pinned"     // none
	ChangeUnpinned   Type = "change.unpinned"   // none
	ChangeJudged     Type = "change.judged"     // change.Finding
	ChangeOverdue    Type = "change.overdue"    // change.Reminder
	ChangeSuperseded Type = "change.superseded" // change.Displacement

	DreamPassed Type = "dream.passed" // the passages that an agent left out of a dream

	Scored Type = "score.recorded" // score.Score

	NodeAdded   Type = "graph.added"    // graph.Note
	NodeRemoved Type = "graph.removed"  // none
	Linked      Type = "graph.linked"   // graph.Link
	Unlinked    Type = "graph.unlinked" // graph.Link
	Merged      Type = "graph.merged"   // graph.Merge
	Unmerged    Type = "graph.unmerged" // graph.Merge

	SummaryWritten Type = "summary.written" // the part of a session that a summary covers

	// Offered keeps imported guidance that became a proposal from being imported again.
	Offered Type = "import.offered" // none

	SkillUsed Type = "skill.used" // skills.Use
)

// Family is a group of types that are folded together.
type Family string

// The families.
const (
	Entries   Family = "entry"
	Sessions  Family = "session"
	Proposals Family = "proposal"
	Changes   Family = "change"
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
