package web

import (
	"cmp"
	"fmt"
	"strings"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/problem"
)

// viewed returns the open proposal that a form was drawn from.
func (r request) viewed() (*change.Record, error) {
	revision, err := r.revision()
	if err != nil {
		return nil, err
	}
	record, err := r.view.Viewed(r.PathValue("id"), revision)
	if err != nil && problem.ClassOf(err) == problem.Refusal {
		err = problem.Refused("%w", err).Next("nothing was changed; this is how it stands now")
	}
	return record, err
}

// onward goes to the proposal that followed the one just decided, or else to the inbox.
func (r request) onward(notices ...notice) decision {
	if next := r.view.Records.Find(r.PostFormValue("next")); next != nil && next.Open() {
		return decision{notices, []string{"proposals", next.ID}}
	}
	return decision{notices: notices}
}

func approve(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	outcome, err := r.tx.Approve(record.ID, change.ByPage)
	if err != nil {
		return decision{}, err
	}
	return r.onward(committed(outcome)), nil
}

func committed(o review.Outcome) notice {
	text := fmt.Sprintf("Committed %s to %s as `%s`.", quoted(o.Text), o.Target, o.Commit.Short())
	if o.Proposal != o.ID && o.RevertCommit != "" {
		text = fmt.Sprintf("Reverted %s in commit `%s`.", quoted(o.Text), o.RevertCommit.Short())
	}
	return notice{Tone: "good", Text: text, Change: o.ID}
}

// title is how a notice names a proposal.
func title(record *change.Record) string {
	if record.Kind == change.Revert {
		return "the revert of " + quoted(record.Text)
	}
	return quoted(record.Text)
}

// quoted is the start of a text in quotation marks. It closes any code that the cut left open.
func quoted(text string) string {
	start := change.Summary(text)
	if strings.Count(start, "`")%2 == 1 {
		start += "`"
	}
	return "“" + start + "”"
}

// amendment reads the edit that a form asks for.
func (r request) amendment(record *change.Record) review.Amendment {
	amendment := review.Amendment{Share: r.PostForm.Has("share"), Replace: r.PostFormValue("replace"), Via: change.ByPage}
	if amendment.Share || amendment.Replace != "" {
		return amendment
	}
	amendment.Text = cmp.Or(r.PostFormValue("text"), " ") // To Revise, no text at all would mean the old one.
	amendment.FromFullText = true
	amendment.Item = r.PostFormValue("item")
	if target := strings.TrimSpace(r.PostFormValue("target")); target != record.Target {
		amendment.Target = target
	}
	scope, project, _ := strings.Cut(r.PostFormValue("scope"), ":")
	amendment.Project = project
	amendment.Global = scope == "global"
	amendment.Share = scope == "share"
	return amendment
}

func edit(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	revise := guards.Revise
	if record.Kind == change.Skill {
		revise = skills.Edit
	}
	revised, err := revise(r.tx, record.ID, r.amendment(record))
	if err != nil {
		return decision{}, err
	}
	said := notice{Tone: "good", Text: "Saved " + title(revised) + ".", Hint: "Nothing is committed until you approve the new diff."}
	if revised.Scope() != record.Scope() || revised.Shared != record.Shared {
		said.Text += " It now holds " + scopeWords(revised.Project, revised.Package, revised.Shared) + "."
	}
	if revised.ID == record.ID {
		said = notice{Tone: "plain", Text: "The wording and the file are as they were."}
	}
	return decision{[]notice{said}, []string{"proposals", revised.ID}}, nil
}

func reopen(r submission) (decision, error) {
	record, err := r.tx.Reopen(r.PathValue("id"))
	if err != nil {
		return decision{}, err
	}
	name := title(record)
	for _, item := range record.Items {
		if item.ID == r.PathValue("id") {
			name = quoted(item.Text)
		}
	}
	said := notice{Tone: "plain", Text: "Brought back " + name + ". It waits for your decision."}
	return decision{[]notice{said}, []string{"proposals", record.ID}}, nil
}

func reject(r submission) (decision, error) {
	record, err := r.viewed()
	if err != nil {
		return decision{}, err
	}
	if _, err := r.tx.Reject([]string{record.ID}, strings.TrimSpace(r.PostFormValue("reason"))); err != nil {
		return decision{}, err
	}
	text := "Rejected %s. It will not be proposed again on the same evidence."
	if record.Kind == change.Revert {
		text = "Kept %s. hone will not revert it by itself."
	}
	return r.onward(notice{Tone: "plain", Text: fmt.Sprintf(text, quoted(record.Text)), Undo: record.ID}), nil
}
