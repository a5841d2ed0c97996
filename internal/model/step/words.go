package step

import (
	"slices"
	"strings"
	"unicode"
)

// WithoutOwn drops what hone itself put into a text, so that a rule is never evidence for itself.
func WithoutOwn(text string) string {
	return without(withoutTag(text, "hone-context"), "<!-- hone:begin -->", "<!-- hone:end -->")
}

func withoutTag(text, name string) string { return without(text, "<"+name+">", "</"+name+">") }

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

// BriefOpening starts the prompt with which hone calls a model.
const BriefOpening = "<hone-brief>"

// scheduledOpenings start the prompts of cron jobs and heartbeats.
var scheduledOpenings = []string{
	"[cron:", "[heartbeat", "[OpenClaw heartbeat", "Read HEARTBEAT.md", "Follow the heartbeat",
	"A scheduled reminder has been triggered", "A scheduled cron event", "Pre-compaction memory flush",
	"<scheduled-task", "<heartbeat>",
}

// hostOpenings start the prompts that a host writes in the user's name.
var hostOpenings = []string{
	// Claude Code
	"Caveat: The messages below", "[Request interrupted by user", "This session is being continued from",
	"Base directory for this skill:", "Stop hook feedback:", "Operation stopped by hook:", `{"task_id":`,
	"Implement the following plan:\n\n#", "The user wants to clarify these questions.",
	// Codex
	"# AGENTS.md instructions", "Another language model started", "PLEASE IMPLEMENT THIS PLAN:",
	// OpenClaw
	"[Subagent Context]", "[Subagent Task]", "[Inter-session message]", "[System Message]", "[Internal task completion",
	"[Startup context", "OpenClaw runtime context", "A new session was started via", "GatewayRestart:",
	"An async command you ran", `A background task "`, `A subagent task "`, "You are running a boot check",
	"The conversation history before this point was compacted",
}

// hostLines start single lines that OpenClaw and its plugins add to a person's message.
var hostLines = []string{
	"System: [", "System (untrusted): [", "[QQBot]", "[media attached", "To send an image back,",
	"[Queued messages", "Queued #", "Current time: ",
}

// Typed returns the part of a prompt that a person wrote, or "" if a host, a schedule or hone sent it.
func Typed(prompt string) string {
	// Text follows the closing tag of a notification, and is the host's too.
	if IsBrief(prompt) || strings.HasPrefix(strings.TrimSpace(prompt), "<task-notification>") {
		return ""
	}
	text := unwrapped(prompt)
	if text == "" && strings.HasPrefix(prompt, "<command-") {
		text = taggedSlashCommand(prompt)
	}
	if isScheduled(text) || startsWithAny(text, hostOpenings) {
		return ""
	}
	if IsSlashCommand(text) && !hasSentence(text) {
		return ""
	}
	return text
}

// IsBrief reports whether a prompt is hone's own call of a model.
func IsBrief(prompt string) bool {
	return strings.HasPrefix(withoutEnvelope(strings.TrimSpace(prompt)), BriefOpening)
}

// Scheduled reports whether a prompt is that of a cron job or a heartbeat.
func Scheduled(prompt string) bool { return isScheduled(unwrapped(prompt)) }

func isScheduled(text string) bool {
	return startsWithAny(text, scheduledOpenings) || strings.Contains(text, "reply HEARTBEAT_OK")
}

// IsSlashCommand reports whether a turn starts with a command to the host, such as /review, and not with a path.
func IsSlashCommand(text string) bool {
	name, found := strings.CutPrefix(text, "/")
	name = name[:strings.IndexAny(name+" ", " \n")]
	isName := name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
	return found && isName && !named(name, "tmp etc usr var opt home dev bin srv mnt root")
}

// hasSentence reports whether more follows a slash command than a flag, a name or a path.
func hasSentence(command string) bool {
	const shortestSentence = 24 // bytes
	after := strings.TrimSpace(command[strings.IndexAny(command+" ", " \n"):])
	isProse := strings.ContainsFunc(after, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	return isProse && len(after) >= shortestSentence
}

// taggedSlashCommand restores a slash command that Claude Code's transcript has in tags.
func taggedSlashCommand(prompt string) string {
	return strings.TrimSpace(insideTag(prompt, "command-name") + " " + insideTag(prompt, "command-args"))
}

func insideTag(text, name string) string {
	_, after, _ := strings.Cut(text, "<"+name+">")
	inside, _, _ := strings.Cut(after, "</"+name+">")
	return strings.TrimSpace(inside)
}

// unwrapped drops what hosts and plugins put around a person's words.
func unwrapped(text string) string {
	text = withoutTag(WithoutOwn(text), "system-reminder")
	text = without(text, "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>")
	for _, lead := range []string{"## My request for Codex:", "[Current message - respond to this]"} {
		if at := strings.LastIndex(text, lead); at >= 0 {
			text = text[at+len(lead):]
		}
	}
	var kept strings.Builder
	unclosed := map[string]bool{}
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		trimmed := strings.TrimSpace(line)
		switch tag := hostTag(trimmed); {
		case tag != "" && !unclosed[tag] && len(unclosed) < mostUnclosed:
			inside, after, closed := strings.Cut(text, "</"+tag+">")
			rest = after
			if !closed {
				unclosed[tag] = true
				rest = text
			} else if named(tag, "user-memory-input user_query user_message") {
				kept.WriteString(inside[strings.IndexByte(inside, '>')+1:])
			}
		case isMetadataHeading(trimmed) && strings.HasPrefix(rest, "```"):
			_, rest, _ = strings.Cut(rest[len("```"):], "\n```")
		case strings.HasPrefix(trimmed, "[message_id:"):
			// Some channels put the sender's name before the words.
			sender, words, found := strings.Cut(rest, ": ")
			isFirstLine := strings.TrimSpace(kept.String()) == ""
			if found && isFirstLine && len(strings.Fields(sender)) == 1 {
				rest = words
			}
		case !startsWithAny(trimmed, hostLines):
			kept.WriteString(withoutEnvelope(line) + "\n")
		}
		text = rest
	}
	return strings.TrimSpace(kept.String())
}

// isMetadataHeading matches a line such as "Sender (untrusted metadata):".
func isMetadataHeading(line string) bool {
	return strings.Contains(line, "(untrusted") && strings.HasSuffix(line, "):")
}

// mostUnclosed bounds the searches for closing tags that a pasted document can cause.
const mostUnclosed = 16

// hostTag is the name of the tag that a line starts with, if it is one of the compound names
// that hosts use for their insertions: <ide_selection>, <command-name>, <relevant-memories>.
func hostTag(line string) string {
	name, found := strings.CutPrefix(line, "<")
	end := strings.IndexAny(name, "> ")
	if !found || end < 0 {
		return ""
	}
	name = name[:end]
	isCompound := strings.ContainsAny(name, "-_") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-_") == ""
	if name == "INSTRUCTIONS" || name == "skill" || (isCompound && name != "scheduled-task") {
		return name
	}
	return ""
}

// withoutEnvelope drops a chat's "[Sat 2026-02-14 18:49 GMT-3] " or "[Telegram Ann id:7 2026-02-14 18:49 UTC] ".
func withoutEnvelope(line string) string {
	head, rest, found := strings.Cut(line, "] ")
	words := strings.Fields(strings.TrimPrefix(head, "["))
	dated := func(word string) bool { return len(word) >= len("2026-02-14") && word[4] == '-' && word[7] == '-' }
	const daysAndChannels = "mon tue wed thu fri sat sun telegram whatsapp discord slack signal imessage feishu webchat matrix"
	isBracketed := found && strings.HasPrefix(head, "[") && len(words) > 1
	if isBracketed && named(words[0], daysAndChannels) && slices.ContainsFunc(words, dated) {
		return rest
	}
	return line
}

func startsWithAny(text string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}
