package entry

import "slices"

// The tags by which a captured error says what came after it.
const (
	// TagRecovered means that the Fix is a command that was seen to work.
	TagRecovered = "recovered"
	// TagTransient means that a plain retry worked.
	TagTransient = "transient"
	// TagWork means that the agent went on to mend the code that failed.
	TagWork = "work-in-progress"
)

// TagTyped marks a user's turn that hone picked out by its wording. Nobody logged it as a lesson.
const TagTyped = "typed"

// Typed reports whether the entry's text is a user's turn as it was typed.
func (e *Entry) Typed() bool { return slices.Contains(e.Tags, TagTyped) }

// Incidental reports whether the entry is a failure that went away with nothing to learn.
func (e *Entry) Incidental() bool { return e.observed(TagTransient) || e.observed(TagWork) }

// Recovered reports whether hone saw the entry's fix work, as opposed to someone stating it.
func (e *Entry) Recovered() bool { return e.observed(TagRecovered) }

func (e *Entry) observed(tag string) bool {
	return e.Origin == FromTool && slices.Contains(e.Tags, tag)
}
