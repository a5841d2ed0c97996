package cli

import (
	"cmp"
	"strconv"
	"strings"

	"hone/internal/loop/guards"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
	"hone/internal/model/change"
	"hone/internal/problem"
	"hone/internal/text/textdiff"
)

// editText has the user edit a text, and saves what they wrote. If that is refused, the next edit goes on from it.
func (walk *walkthrough) editText(was, advice string, save func(text string) (afterReply, error)) (next afterReply, err error) {
	if walk.draftOf != was {
		walk.draft = ""
	}
	text, err := walk.askEditor(cmp.Or(walk.draft, was), advice+" Leave it empty to keep it as it was.")
	if err != nil || text == "" || text == was {
		walk.say("The wording stays as it was.")
		return askAgain, err
	}
	if next, err = save(text); err != nil {
		walk.draft = text
		walk.draftOf = was
		return next, problem.Refused("%w", err).Next("press e to go on from what you wrote")
	}
	walk.draft = ""
	if !strings.Contains(was, "\n") {
		before, after := textdiff.Words(was, text)
		walk.sayMarked(red, "- ", before)
		walk.sayMarked(green, "+ ", after)
	}
	return next, nil
}

func (walk *walkthrough) reword() (afterReply, error) {
	advice := "Word the rule."
	scope := change.Scope{Project: walk.shown.Project, Package: walk.shown.Package}
	if prefix := strings.TrimSuffix(walk.shown.Text, scope.Strip(walk.shown.Text)); prefix != "" {
		advice += " Deleting “" + prefix + "” lets it hold everywhere."
	}
	return walk.editText(walk.shown.Text, advice, func(text string) (afterReply, error) {
		return walk.revise(review.Amendment{Text: text, FromFullText: true})
	})
}

// askItem asks for one of some items by its number, unless there is only one. It returns nil for no answer.
func (walk *walkthrough) askItem(prompt string, items []review.ItemView) (*review.ItemView, error) {
	if len(items) == 1 {
		return &items[0], nil
	}
	answer, err := walk.askLine(prompt)
	if answer == "" {
		return nil, err
	}
	if number, _ := strconv.Atoi(answer); number >= 1 && number <= len(items) {
		return &items[number-1], nil
	}
	return nil, problem.Usage("there is no item %.20q", answer).Next("give a number from 1 to %d", len(items))
}

func (walk *walkthrough) rewordItem() (afterReply, error) {
	item, err := walk.askItem("Item to reword, by number: ", walk.shown.Items)
	if item == nil {
		return askAgain, err
	}
	return walk.editText(item.Text, "Word the item.", func(text string) (afterReply, error) {
		return walk.revise(review.Amendment{Item: item.ID, Text: text})
	})
}

func (walk *walkthrough) editSkill() (afterReply, error) {
	var document string
	next, err := walk.decide(askAgain, func(tx *review.Tx) (err error) {
		document, err = skills.Proposed(tx.View, tx.Records.Find(walk.shown.ID))
		return err
	})
	if err != nil {
		return next, err
	}
	return walk.editText(strings.TrimSpace(document), "Edit the skill.", func(text string) (afterReply, error) {
		return walk.decide(showAgain, func(tx *review.Tx) error {
			_, err := skills.Edit(tx, walk.shown.ID, review.Amendment{Text: text, Via: change.ByTerminal})
			return err
		})
	})
}

func (walk *walkthrough) retarget() (afterReply, error) {
	target, err := walk.askLine("File (" + strings.Join(walk.shown.Targets(), ", ") + "; Enter keeps " + walk.shown.Target + "): ")
	if target == "" {
		return askAgain, err
	}
	return walk.revise(review.Amendment{Target: target})
}

func (walk *walkthrough) swap() (afterReply, error) {
	return walk.revise(review.Amendment{Replace: walk.shown.Swap.ID})
}

func (walk *walkthrough) share() (afterReply, error) {
	return walk.revise(review.Amendment{Share: true})
}

func (walk *walkthrough) makeGlobal() (afterReply, error) {
	return walk.revise(review.Amendment{Global: true})
}

func (walk *walkthrough) limitToProject() (afterReply, error) {
	project := walk.projects[0]
	if len(walk.projects) > 1 {
		answer, err := walk.askLine("Project (" + strings.Join(walk.projects, ", ") + "): ")
		if answer == "" {
			return askAgain, err
		}
		project = answer
	}
	return walk.revise(review.Amendment{Project: project})
}

// askNumbers reads numbers and ranges, with spaces or commas between them.
func (walk *walkthrough) askNumbers(prompt string) ([]string, error) {
	answer, err := walk.askLine(prompt)
	return strings.Fields(strings.ReplaceAll(answer, ",", " ")), err
}

func (walk *walkthrough) drop() (afterReply, error) {
	numbers, err := walk.askNumbers("Items to leave out (such as 1 3-5): ")
	if len(numbers) == 0 {
		return askAgain, err
	}
	return walk.revise(review.Amendment{Drop: numbers})
}

func (walk *walkthrough) keep() (afterReply, error) {
	numbers, err := walk.askNumbers("Items to keep (such as 1 3-5): ")
	if len(numbers) == 0 {
		return askAgain, err
	}
	return walk.revise(review.Amendment{Keep: numbers})
}

func (walk *walkthrough) bringBack() (afterReply, error) {
	for _, item := range walk.shown.Dropped {
		walk.say("  %2d. %s", item.Number, item.Text)
	}
	item, err := walk.askItem("Item to bring back, by number: ", walk.shown.Dropped)
	if item == nil {
		return askAgain, err
	}
	return walk.decide(showAgain, func(tx *review.Tx) error {
		_, err := tx.Reopen(item.ID)
		return err
	})
}

func (walk *walkthrough) revise(amendment review.Amendment) (afterReply, error) {
	amendment.Via = change.ByTerminal
	return walk.decide(showAgain, func(tx *review.Tx) error {
		_, err := guards.Revise(tx, walk.shown.ID, amendment)
		return err
	})
}
