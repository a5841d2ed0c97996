package audit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"hone/internal/text/strutil"
)

// Kind is a sort of finding.
type Kind string

// The kinds of finding.
const (
	Failing Kind = "failing" // the instruction's own command keeps failing
	Broken  Kind = "broken"  // the agent broke it
	Stale   Kind = "stale"   // it names a path that is gone
)

// Finding is one thing that is wrong with an instruction, in words for its owner. Its texts are not yet escaped.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Heading string `json:"heading,omitempty"`
	// Summary says what is wrong, and Next what to do about it.
	Summary string `json:"summary"`
	Next    string `json:"next"`
	// Sessions is how many conversations it affected; 0 for a stale path.
	Sessions int       `json:"sessions"`
	Examples []Example `json:"examples"`
}

// Place is where the instruction stands, as FILE:LINE.
func (f Finding) Place() string { return fmt.Sprintf("%s:%d", f.Path, f.Line) }

// Findings returns what is wrong, the most widespread first. The first few are those to show where there is little room.
func (r *Report) Findings() []Finding {
	findings := []Finding{}
	for _, i := range r.Instructions {
		add := func(kind Kind, sessions int, examples []Example, summary, next string) {
			findings = append(findings, Finding{kind, i.Path, i.Line, i.Text, i.Heading, summary, next, sessions, examples})
		}
		for _, f := range i.Failing {
			summary := fmt.Sprintf("Its command `%s` failed in %s: %s", f.Command, strutil.Plural(f.Sessions, "conversation"), f.Error)
			add(Failing, f.Sessions, f.Examples, summary, "correct the instruction, or make the command work")
		}
		if i.Broken != nil && *i.Broken > 0 && i.GuardedBy == "" {
			summary := fmt.Sprintf("Broken in %d of the %s in which it mattered since %s. It is read as: %s.",
				*i.Broken, strutil.Plural(*i.Relevant, "conversation"), i.Since.Format(time.DateOnly), i.Check)
			add(Broken, *i.Broken, i.Examples, summary, i.Guard)
		}
		for _, path := range i.Stale {
			add(Stale, 0, []Example{}, path.String(), "correct the instruction, or remove it")
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Sessions, a.Sessions) })
	return findings
}

// String says what became of the path.
func (p StalePath) String() string {
	fate := "deleted"
	if p.RenamedTo != "" {
		fate = "renamed to `" + p.RenamedTo + "`"
	}
	return fmt.Sprintf("`%s` was %s on %s, in commit %.7s.", p.Path, fate, p.At.Format(time.DateOnly), p.Commit)
}

// Scope says in a few lines what was read, how much of it hone could judge, and what it costs.
func (r *Report) Scope() string {
	checked := len(r.Checked())
	text := fmt.Sprintf("Read %s in %s against %s.\nhone can check %d of them. It cannot judge whether the other %d were followed.\n",
		strutil.Plural(len(r.Instructions), "instruction"), strutil.Plural(len(r.Files), "file"),
		strutil.Plural(r.Conversations, "conversation"), checked, len(r.Instructions)-checked)
	var excused, earlier int
	for _, i := range r.Checked() {
		if i.Broken == nil && i.Matched > 0 {
			excused++
		}
		if i.Earlier > 0 && i.Matched == 0 {
			earlier++
		}
	}
	if excused > 0 {
		text += fmt.Sprintf("The agent went against %s with an exception, which may have applied.\n", strutil.Plural(excused, "rule"))
	}
	if earlier > 0 {
		text += fmt.Sprintf("It went against %s only before the line's last change, which does not count.\n", strutil.Plural(earlier, "rule"))
	}
	return text + fmt.Sprintf("Instructions cost about %d tokens in every prompt.", r.TokensPerPrompt())
}
