package dream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/loop/reflection"
	"hone/internal/memory/dream/extract"
	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/lesson"
	"hone/internal/problem"
	"hone/internal/text/sanitize"
)

// check makes a candidate of a model's item, or says why it is refused.
func (c *checker) check(w Wording) (candidate, error) {
	text := strings.TrimPrefix(sanitize.Rule(extract.WithoutScores(w.Text)), "- ")
	made := candidate{Item: change.Item{Text: text, Origin: entry.FromAgent, Worded: true, Night: today(c.view.W)}}
	category, err := problem.Choose("category", w.Category, extract.Categories)
	made.Category = string(cmp.Or(category, extract.Fact))
	switch {
	case w.malformed:
		return made, errors.New("it is not of the form " + ItemForm)
	case err != nil:
		return made, err
	case text == "":
		return made, errors.New("it has no text")
	case utf8.RuneCountInString(text) > extract.MaxLength:
		return made, fmt.Errorf("it is over %d characters", extract.MaxLength)
	case len(c.view.W.Secrets.Find(text)) > 0:
		return made, errors.New("it holds what looks like a secret")
	case len(w.Sources)+len(w.Replaces) == 0:
		return made, errors.New("it cites no source")
	}
	if made.Target, err = c.targetOf(w.Target); err != nil {
		return made, err
	}
	var support citation
	for _, source := range w.Sources {
		if slices.Contains(w.Replaces, source) {
			continue
		}
		found, err := c.cite(source)
		if err != nil {
			return made, fmt.Errorf("it cites %.80q, which is no real source: %w", source, err)
		}
		made.Sources = union(made.Sources, []string{found.source})
		made.Marks = union(made.Marks, found.marks)
		made.Seen = max(made.Seen, found.day)
		support.text += found.text
		support.whole += found.whole
		support.standing = support.standing || found.standing
	}
	made.onlyRewords = len(made.Sources) == 0
	if !made.onlyRewords && !strings.Contains(text, made.Seen[:len("2006")]) {
		made.Text = withRealDates(text, made.Seen)
	}
	for _, id := range w.Replaces {
		old, err := c.replace(&made, id)
		if err != nil {
			return made, err
		}
		support.text += " " + old.Text
		support.whole += " " + old.Text
	}
	made.statement = extract.StatementOf(made.Text)
	made.Doubt = strings.Join(doubtsAbout(made, support), "; ")
	return made, nil
}

// targetOf returns the file that the host loads for what a model's target stands for, or "" for MEMORY.md.
func (c *checker) targetOf(asked string) (string, error) {
	switch strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(asked)), ".MD") + ".md" {
	case ".md", change.Memory:
		return "", nil
	case change.User:
		return c.view.FileFor(lesson.Preference), nil
	case change.Agents, change.Claude:
		return c.view.FileFor(lesson.Workflow), nil
	}
	return "", fmt.Errorf("its target is %.40q, and must be %s, %s or %s", asked, change.Memory, change.User, change.Agents)
}

// replace makes an item take the place of a waiting item or of a line in force, whose file it then goes to.
func (c *checker) replace(made *candidate, id string) (old change.Item, err error) {
	waitingAt := slices.IndexFunc(c.waiting, func(w candidate) bool { return w.ID == id })
	lineAt := slices.IndexFunc(c.lines, func(l line) bool { return l.ID == id && l.replaceable() })
	var obsoletes []string
	switch {
	case waitingAt >= 0:
		old = c.waiting[waitingAt].Item
		made.reworded = append(made.reworded, id)
		obsoletes = old.Obsoletes
	case lineAt >= 0:
		old = c.lines[lineAt].item
		obsoletes = []string{id}
	default:
		return old, fmt.Errorf("%.20q is not a line that a dream may replace", id)
	}
	if len(obsoletes) > 0 {
		if len(made.Obsoletes) > 0 && made.Target != old.Target {
			return old, errors.New("the lines that it replaces are in different files")
		}
		made.Target = old.Target
		made.Obsoletes = union(made.Obsoletes, obsoletes)
	}
	made.Marks = union(made.Marks, old.Marks)
	made.Worth = max(made.Worth, old.Worth)
	if made.onlyRewords {
		made.Sources = union(made.Sources, old.Sources)
		made.Seen = max(made.Seen, old.Seen)
	}
	return old, nil
}

func doubtsAbout(made candidate, support citation) (doubts []string) {
	if !made.statement.Touches(extract.StatementOf(support.text)) {
		doubts = append(doubts, "it has no word in common with its source")
	}
	if !made.onlyRewords && !support.standing {
		doubts = append(doubts, "its source is struck out, marked as wrong, or an example")
	}
	return append(doubts, reflection.Cautions(made.Text, support.whole)...)
}
