package lesson

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/model/session"
	"hone/internal/text/sanitize"
	"hone/internal/text/shell"
)

const (
	// mostOccasions bounds the work on a large pattern to its newest failures.
	mostOccasions = 60
	// leastConversations is in how many a fact or a fix must have been met.
	leastConversations = 2
	// mostSteps is how many commands a rule may put before another.
	mostSteps = 2

	observedQuality = 0.8
)

// fromFailures words the lesson that captured failures make certain, if there is one: a fact about the machine,
// or a fix that most occasions agree on. It says what to do up front, so that the failure does not happen.
func fromFailures(entries []*entry.Entry) (Lesson, bool) {
	captured := capturedFailures(entries)
	if len(captured) < leastConversations {
		return Lesson{}, false
	}
	all := make([]occasion, len(captured))
	for i, e := range captured {
		all[i] = occasionOf(e)
	}
	l, found := fromFact(all)
	if !found {
		l, found = fromAgreedFix(all)
	}
	l.Topic = ToolGotcha
	l.Origin = entry.FromTool
	l.Quality = observedQuality
	return l, found && len(l.Text) <= longestSentence
}

// capturedFailures returns the newest failures that hone saw for itself, oldest first.
func capturedFailures(entries []*entry.Entry) []*entry.Entry {
	captured := slices.DeleteFunc(slices.Clone(entries), func(e *entry.Entry) bool {
		return e.Kind != entry.Error || e.Origin != entry.FromTool || e.Incidental()
	})
	slices.SortStableFunc(captured, func(a, b *entry.Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return captured[max(len(captured)-mostOccasions, 0):]
}

// conversations counts the sessions of some occasions. A chat that keeps its id for months has many.
func conversations(occasions []occasion) (count int) {
	marks := map[string][]session.Mark{}
	for _, o := range occasions {
		stream := session.Stream(o.entry.Session, o.entry.At)
		marks[stream] = append(marks[stream], session.Mark{At: o.entry.At})
	}
	for stream, moments := range marks {
		count += len(session.Split(stream, moments).Starts)
	}
	return count
}

// commonest groups occasions by a key. It returns the group met in most conversations, and all that have a key.
func commonest(all []occasion, keyOf func(occasion) string) (best, keyed []occasion) {
	groups := map[string][]occasion{}
	for _, o := range all {
		if key := keyOf(o); key != "" {
			groups[key] = append(groups[key], o)
			keyed = append(keyed, o)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if conversations(groups[key]) > conversations(best) {
			best = groups[key]
		}
	}
	return best, keyed
}

// agreeing returns the occasions that share a fix, if they are most of those with any fix and a third of all.
// Each conversation has one vote, however often it met the failure.
func agreeing(all []occasion, keyOf func(occasion) string) []occasion {
	best, keyed := commonest(all, keyOf)
	votes := conversations(best)
	if 2*votes > conversations(keyed) && 3*votes >= conversations(all) {
		return best
	}
	return nil
}

// fixKey is equal for occasions that were mended in the same way, and "" for one with no fix fit for a rule.
func (o occasion) fixKey() string {
	if len(o.before) > mostSteps {
		return ""
	}
	var parts []string
	for _, s := range o.before {
		call := s.Call()
		flags := slices.DeleteFunc(slices.Clone(s), func(word string) bool { return !isFlag(word) })
		if call.Program == "rm" { // Deleting is no step to take before every run.
			return ""
		}
		if call.Program == "git" {
			parts = append(parts, call.Name()+" "+strings.Join(flags, " "))
		} else {
			parts = append(parts, strings.Join(lastingWords(s), " "))
		}
	}
	if removed, added := o.change(); len(removed)+len(added) > 0 {
		parts = append(parts, strings.Join(removed, " ")+" > "+strings.Join(added, " "))
	}
	if len(parts) == 0 && o.folder != "" && o.folder != ".." && !holdsID(o.folder) {
		parts = []string{"cd " + o.folder}
	}
	if len(parts) == 0 {
		return ""
	}
	return o.diagnosis.Culprit.Program + "\n" + strings.Join(parts, "\n")
}

// change returns the lasting words by which the command that worked differs from the one that failed.
func (o occasion) change() (removed, added []string) {
	if o.instead == nil {
		return nil, nil
	}
	return without(lastingWords(o.failed), o.instead), without(lastingWords(o.instead), o.failed)
}

// fromAgreedFix words the fix that worked in most of the conversations that met a failure.
func fromAgreedFix(all []occasion) (Lesson, bool) {
	agreed := agreeing(all, occasion.fixKey)
	if votes := conversations(agreed); votes < leastConversations || 2*votes <= conversations(all) {
		return Lesson{}, false
	}
	latest := agreed[len(agreed)-1]
	l := Lesson{Entry: latest.entry.ID, Basis: AgreedFix}
	failed := shapeOf(agreed, func(o occasion) shell.Statement { return o.failed })
	name := strings.TrimSuffix(failed, " "+varies)
	steps := stepsBefore(agreed)
	removed, added := latest.change()
	switch {
	case strings.HasPrefix(failed, varies):
		return l, false
	case len(steps)+len(added) == 0 && len(removed) == 1 && isFlag(removed[0]):
		name = commandName(statementsOf(agreed, func(o occasion) shell.Statement { return o.failed }))
		l.Text = "Run " + sanitize.CodeSpan(name) + " without " + sanitize.CodeSpan(removed[0]) + "."
		l.Terms = []string{name, removed[0]}
		return l, true
	case len(removed)+len(added) > 0:
		instead := shapeOf(agreed, func(o occasion) shell.Statement { return o.instead })
		l.Text = "Use " + spelledOut(append(steps, instead)) + " instead of " + sanitize.CodeSpan(failed) + "."
		l.Terms = slices.Concat(added, removed)
		return l, instead != failed && !strings.HasPrefix(instead, varies)
	case len(steps) > 0:
		l.Text = "Run " + spelledOut(steps) + " before " + sanitize.CodeSpan(name) + "."
		l.Terms = slices.Concat(steps, []string{"before"})
		return l, !slices.Contains(steps, name)
	}
	name = commandName(statementsOf(agreed, func(o occasion) shell.Statement { return o.failed }))
	l.Text = "Check the working directory before " + sanitize.CodeSpan(name) + ", and run it from the " + sanitize.CodeSpan(latest.folder) + " folder."
	l.Terms = []string{name, latest.folder}
	return l, true
}

// stepsBefore writes the commands that occasions with one fix all ran first.
func stepsBefore(agreed []occasion) (steps []string) {
	for i := range agreed[0].before {
		steps = append(steps, shapeOf(agreed, func(o occasion) shell.Statement { return o.before[min(i, len(o.before)-1)] }))
	}
	return steps
}

func shapeOf(occasions []occasion, part func(occasion) shell.Statement) string {
	return sharedShape(statementsOf(occasions, part))
}

func statementsOf(occasions []occasion, part func(occasion) shell.Statement) []shell.Statement {
	statements := make([]shell.Statement, len(occasions))
	for i, o := range occasions {
		statements[i] = part(o)
	}
	return statements
}
