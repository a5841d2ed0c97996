package step

import "strings"

// WithoutOwn drops what hone itself put into a text, so that a rule is never evidence for itself.
func WithoutOwn(text string) string {
	return without(without(text, "<hone-context>", "</hone-context>"), "<!-- hone:begin -->", "<!-- hone:end -->")
}

// without drops each span from opening to closing.
func without(text, opening, closing string) string {
	var kept strings.Builder
	for {
		before, inside, _ := strings.Cut(text, opening)
		_, after, whole := strings.Cut(inside, closing)
		if !whole {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// Typed returns the part of a prompt that a person wrote, or "" if a host or a schedule sent it.
func Typed(prompt string) string { return strings.TrimSpace(WithoutOwn(prompt)) }

// Unattended reports whether an OpenClaw session key is that of a schedule, a webhook or a sub-agent.
func Unattended(sessionKey string) bool {
	parts := strings.Split(sessionKey, ":")
	if len(parts) > 2 && parts[0] == "agent" {
		parts = parts[2:]
	}
	return named(parts[0], "cron subagent hook acp heartbeat") || parts[len(parts)-1] == "heartbeat"
}
