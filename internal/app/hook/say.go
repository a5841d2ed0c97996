package hook

import (
	"slices"
	"strings"
	"unicode/utf8"

	"hone/internal/text/sanitize"
)

// All that hone injects stands between these, which is how capture knows to leave it out.
const (
	opening = "<hone-context>"
	closing = "</hone-context>"

	// mostChars keeps an answer below the size at which Claude Code cuts it, whatever the budget.
	mostChars = 9000
)

// hint is one line for the agent. One that has a key is given once in a conversation.
type hint struct{ key, text string }

// message is a heading, and how many hints may follow it. A heading states a fact,
// since a model rightly distrusts orders that arrive with a tool's result.
type message struct {
	heading string
	most    int
	// stops makes it the reason for which a call does not run.
	stops bool
}

func enclose(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return opening + "\n" + strings.Join(parts, "\n") + "\n" + closing
}

// defuse makes captured text safe to inject: it holds no secret, and cannot end the enclosure.
func (r *run) defuse(text string) string {
	for _, p := range r.places {
		text = p.Secrets.Redact(text)
	}
	return keepEnclosed(sanitize.Terminal(strings.TrimSpace(text)))
}

func keepEnclosed(text string) string {
	return strings.NewReplacer("<hone-context", "< hone-context", "</hone-context", "< /hone-context").Replace(text)
}

func chars(text string) int { return utf8.RuneCountInString(text) }

// room is how many more characters the budget allows.
func (r *run) room() int {
	return min(r.home().Config.HookBudget, mostChars-chars(r.rules)) - chars(enclose(append(slices.Clone(r.said), "")))
}

func (r *run) say(text string) {
	text = r.defuse(text)
	r.locked(func() { r.said = append(r.said, text) })
}

// tell says the hints that are new to the conversation and fit the budget.
// If it cannot note that they were given it gives none, or it would give them with every call.
func (r *run) tell(m message, hints []hint) (told bool, err error) {
	if hints = slices.DeleteFunc(hints, func(h hint) bool { return r.wasTold(h.key) }); len(hints) == 0 {
		return false, nil
	}
	lines := []string{m.heading}
	room := r.room() - chars(m.heading)
	for i := range hints {
		hints[i].text = "- " + r.defuse(hints[i].text)
	}
	err = r.remember(func(c *conversation) {
		for _, h := range hints {
			if len(lines) > m.most || chars(h.text) >= room || slices.Contains(c.Told, h.key) || slices.Contains(lines, h.text) {
				continue
			}
			lines = append(lines, h.text)
			room = room - chars(h.text) - 1
			if h.key != "" {
				c.Told = append(c.Told, h.key)
			}
		}
	})
	if told = err == nil && len(lines) > 1; told {
		r.locked(func() {
			r.said = append(r.said, strings.Join(lines, "\n"))
			r.stop = m.stops
		})
	}
	return told, err
}
