package step

import "strings"

// Unattended reports whether an OpenClaw session key is that of a schedule, a webhook or a sub-agent.
func Unattended(sessionKey string) bool {
	return Delegated(sessionKey) || named(sessionSort(sessionKey), "cron hook heartbeat") || strings.HasSuffix(sessionKey, ":heartbeat")
}

// Delegated reports whether an OpenClaw session key is that of a sub-agent.
func Delegated(sessionKey string) bool { return named(sessionSort(sessionKey), "subagent acp") }

func sessionSort(key string) string {
	parts := strings.Split(key, ":")
	if len(parts) > 2 && parts[0] == "agent" {
		return parts[2]
	}
	return parts[0]
}
