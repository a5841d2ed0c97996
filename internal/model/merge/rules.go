package merge

import (
	"slices"

	"hone/internal/model/slot"
)

// mergeRules merges the slots one by one, and the text around them line by line.
func (f File) mergeRules(base, ours, theirs []byte) ([]byte, error) {
	var rest [3][]byte
	var slots [3][]slot.Loose
	for i, version := range [][]byte{base, ours, theirs} {
		var err error
		if rest[i], slots[i], err = slot.Detach(version); err != nil {
			if i > 0 {
				return f.mergeDamaged(base, ours, theirs, err)
			}
			rest[i] = version
		}
	}
	rules, err := f.chooseRules(slots[0], slots[1], slots[2])
	if err != nil {
		return nil, err
	}
	text, err := f.mergeAround(rest)
	if err != nil {
		return nil, err
	}
	merged, err := slot.Attach(text, rules)
	if err != nil {
		return nil, &Conflict{f.Name, "whose markers would not survive the merge: " + err.Error()}
	}
	return merged, nil
}

func (f File) mergeDamaged(base, ours, theirs []byte, damage error) ([]byte, error) {
	if merged, err := f.mergeLines(base, ours, theirs); err == nil {
		if _, err := slot.Parse(merged); err == nil {
			return merged, nil
		}
	}
	return nil, &Conflict{f.Name, "whose markers are damaged on one side: " + damage.Error()}
}

// mergeAround merges the text around the slots. Versions with no block first get an empty one, so that one side adding
// the block does not conflict with the other's edit beside it.
func (f File) mergeAround(rest [3][]byte) ([]byte, error) {
	if slot.HasBlock(rest[0]) && slot.HasBlock(rest[1]) && slot.HasBlock(rest[2]) {
		return f.mergeLines(rest[0], rest[1], rest[2])
	}
	for i := range rest {
		if framed, err := slot.WithBlock(rest[i]); err == nil && (i > 0 || rest[0] != nil) {
			rest[i] = framed
		}
	}
	if f.Base == nil {
		rest[0] = nil
	}
	return f.mergeLines(rest[0], rest[1], rest[2])
}

func find(slots []slot.Loose, id string) (found slot.Loose, exists bool) {
	if at := slices.IndexFunc(slots, func(s slot.Loose) bool { return s.ID == id }); at >= 0 {
		return slots[at], true
	}
	return found, false
}

// chooseRules lists their slots first, since those were shared first.
func (f File) chooseRules(base, ours, theirs []slot.Loose) (rules []slot.Loose, err error) {
	for i, rule := range slices.Concat(theirs, ours) {
		was, inBase := find(base, rule.ID)
		our, inOurs := find(ours, rule.ID)
		their, inTheirs := find(theirs, rule.ID)
		if inTheirs && i >= len(theirs) {
			continue
		}
		if inOurs {
			rule = our
		}
		if rule.Body, err = f.chooseBody(rule.ID, was.Body, our.Body, their.Body); err != nil {
			return nil, err
		}
		if pruned := inBase && (!inOurs || !inTheirs); rule.Body != "" || !pruned {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

func (f File) chooseBody(id, was, ours, theirs string) (string, error) {
	switch {
	case ours == theirs:
		return ours, nil
	case was == "" && ((ours == "" && f.OursMade[id]) || (theirs == "" && f.TheirsMade[id])):
		return "", nil
	case ours == was:
		return theirs, nil
	case theirs == was:
		return ours, nil
	case slot.SameRule(ours, was) && !f.Uncommitted:
		return theirs, nil
	case slot.SameRule(theirs, was):
		return ours, nil
	case ours == "" || (theirs == "" && !f.Uncommitted):
		return "", nil // A revert outranks a rewording, which stays in the history.
	case f.Keep == Mine:
		return ours, nil
	case f.Keep == Theirs:
		return theirs, nil
	case f.Keep == Both:
		return theirs + "\n" + ours, nil
	}
	return "", &Conflict{f.Name, "rule " + id + ", which the two sides changed in different ways"}
}

// wouldRestoreRevertedRule reports whether both sides committed a rule and one reverted it. That side's file may equal
// the base, so a plain merge would bring the rule back.
func (f File) wouldRestoreRevertedRule() bool {
	if len(f.OursMade) == 0 || len(f.TheirsMade) == 0 {
		return false
	}
	_, ours, _ := slot.Detach(f.Ours) // Damaged markers hold no rule that could be taken out.
	_, theirs, _ := slot.Detach(f.Theirs)
	return slices.ContainsFunc(slices.Concat(ours, theirs), func(rule slot.Loose) bool {
		our, _ := find(ours, rule.ID)
		their, _ := find(theirs, rule.ID)
		return f.OursMade[rule.ID] && f.TheirsMade[rule.ID] && (our.Body == "") != (their.Body == "")
	})
}
