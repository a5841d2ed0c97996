package guard

import "strings"

// String says in one plain line what the check forbids, such as "never run `git push` with `--force`".
// It leaves out Instead and Once.
func (c Check) String() string {
	var parts []string
	if len(c.Run) > 0 {
		parts = append(parts, "never run "+anyOf(c.Run)+c.describeConditions())
	}
	if len(c.Write) > 0 {
		parts = append(parts, "never write "+anyOf(c.Write))
	}
	if len(c.Commit) > 0 {
		parts = append(parts, "never commit "+anyOf(c.Commit))
	}
	line := strings.Join(parts, "; ")
	if len(c.Except) > 0 {
		line += ", except " + anyOf(c.Except)
	}
	return line
}

func (c Check) describeConditions() string {
	var text strings.Builder
	add := func(words string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			text.WriteString(words + anyOf(values))
		}
	}
	add(" with ", c.With...)
	add(" without ", c.Needs...)
	add(" in or on ", c.In...)
	add(" on the branch ", c.Branch...)
	add(" with a message that matches ", c.Text)
	add(" unless its message matches ", c.NeedsText)
	if len(c.After) > 0 {
		text.WriteString(" without a successful " + joinCode(c.After, "and") + " since the last edit")
	}
	return text.String()
}

func anyOf(values []string) string { return joinCode(values, "or") }

func joinCode(values []string, conjunction string) string {
	last := "`" + values[len(values)-1] + "`"
	if len(values) == 1 {
		return last
	}
	return "`" + strings.Join(values[:len(values)-1], "`, `") + "` " + conjunction + " " + last
}
