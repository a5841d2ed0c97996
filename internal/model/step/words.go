package step

import (
	"slices"
	"strings"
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

// How the prompts start that hosts send in the user's name.
const (
	scheduledOpenings = "[cron:|[heartbeat|[OpenClaw heartbeat|Read HEARTBEAT.md|Follow the heartbeat|A scheduled reminder has been triggered|" +
		"A scheduled cron event|Pre-compaction memory flush|<scheduled-task|<heartbeat>"
	injectedOpenings = "Caveat: The messages below|[Request interrupted by user|This session is being continued from|Base directory for this skill:|" +
		"Stop hook feedback:|# AGENTS.md instructions|Another language model started|[Subagent Context]|[Subagent Task]|[Inter-session message]|" +
		"[System Message]|[Internal task completion|[Startup context|OpenClaw runtime context|A new session was started via|GatewayRestart:|" +
		"An async command you ran|A background task \"|A subagent task \"|You are running a boot check|The conversation history before this point was compacted"
)

// Typed returns the part of a prompt that a person wrote, or "" if a host or a schedule sent it.
func Typed(prompt string) string {
	text := unwrapped(prompt)
	if isScheduled(text) || startsWithAny(text, injectedOpenings) || isSlashCommand(text) {
		return ""
	}
	return text
}

// Scheduled reports whether a prompt is that of a cron job or a heartbeat.
func Scheduled(prompt string) bool { return isScheduled(unwrapped(prompt)) }

func isScheduled(text string) bool {
	return startsWithAny(text, scheduledOpenings) || strings.Contains(text, "reply HEARTBEAT_OK")
}

func isSlashCommand(text string) bool {
	name, found := strings.CutPrefix(text, "/")
	name = name[:strings.IndexAny(name+" ", " \n")]
	return found && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == "" &&
		!named(name, "tmp etc usr var opt home dev bin srv mnt root")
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
		case strings.Contains(line, "(untrusted") && strings.HasSuffix(trimmed, "):") && strings.HasPrefix(rest, "```"):
			_, rest, _ = strings.Cut(rest[len("```"):], "\n```")
		case strings.HasPrefix(trimmed, "[message_id:"):
			// Some channels put the sender's name before the words.
			if sender, words, found := strings.Cut(rest, ": "); found && len(strings.Fields(sender)) == 1 && strings.TrimSpace(kept.String()) == "" {
				rest = words
			}
		case !startsWithAny(trimmed, "System: [|System (untrusted): [|[QQBot]|[media attached|To send an image back,|[Queued messages|Queued #|Current time: "):
			kept.WriteString(withoutEnvelope(line) + "\n")
		}
		text = rest
	}
	return strings.TrimSpace(kept.String())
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
	if name == "INSTRUCTIONS" || name == "skill" ||
		(strings.ContainsAny(name, "-_") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-_") == "" && name != "scheduled-task") {
		return name
	}
	return ""
}

// withoutEnvelope drops a chat's "[Sat 2026-02-14 18:49 GMT-3] " or "[Telegram Ann id:7 2026-02-14 18:49 UTC] ".
func withoutEnvelope(line string) string {
	head, rest, found := strings.Cut(line, "] ")
	words := strings.Fields(strings.TrimPrefix(head, "["))
	dated := func(word string) bool { return len(word) >= len("2026-02-14") && word[4] == '-' && word[7] == '-' }
	if found && strings.HasPrefix(head, "[") && len(words) > 1 && slices.ContainsFunc(words, dated) &&
		named(words[0], "mon tue wed thu fri sat sun telegram whatsapp discord slack signal imessage feishu webchat matrix") {
		return rest
	}
	return line
}

func startsWithAny(text, openings string) bool {
	return slices.ContainsFunc(strings.Split(openings, "|"), func(opening string) bool { return strings.HasPrefix(text, opening) })
}
