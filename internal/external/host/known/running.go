package known

import (
	"os"

	"hone/internal/external/host"
)

// Running returns the host whose agent started this process, and the id of its conversation.
// The host is nil outside a conversation, and in one whose host does not say.
func Running() (agent *host.Profile, session string) {
	for _, profile := range Hosts() {
		for _, variable := range profile.SessionVars {
			if session := os.Getenv(variable); session != "" {
				return profile, session
			}
		}
	}
	return nil, ""
}
