package secret

import "strings"

// webhooks are the addresses whose remaining path is the credential.
var webhooks = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
	"webhook.office.com/webhookb2/", "outlook.office.com/webhook/",
	"/open-apis/bot/v2/hook/", "hooks.zapier.com/hooks/catch/",
}

// findInURLs finds webhooks and the credentials before a host. Query parameters are labelled values.
func findInURLs(text string) []match {
	var found []match
	for _, address := range webhooks {
		end := 0
		for at := range occurrences(text, address) {
			if at < end {
				continue
			}
			from := at + len(address)
			end = skip(text, from, func(c byte) bool { return isWord(c) || oneOf(c, "/@") })
			if path := text[from:end]; len(path) >= 16 && (contains(path, isDigit) || isOpaque(path)) {
				found = append(found, match{from, end, "webhook"})
			}
		}
	}
	for at := range occurrences(text, "://") {
		if m, ok := userInfo(text[:min(len(text), at+lookahead)], at+len("://")); ok {
			found = append(found, m)
		}
	}
	return found
}

func userInfo(text string, from int) (match, bool) {
	url := text[from:skip(text, from, isBare)]
	authority, _, _ := strings.Cut(url, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		// A password may hold a slash, but what starts with a digit is a port.
		_, rest, _ := strings.Cut(authority, ":")
		if at = strings.IndexByte(url, '@'); at < 0 || !isLetter(byteAt(rest, 0)) || url[0] == '[' || url[at-1] == '/' {
			return match{}, false
		}
	}
	user, password, _ := strings.Cut(url[:at], ":")
	switch {
	case strings.HasPrefix(url, MarkerOpen) && strings.IndexByte(password, ']') == len(password)-1:
		return match{}, false
	case password == "" || password == "x-oauth-basic":
		return match{from, from + len(user), "token"}, len(user) >= 20 && isRandom(user) && !isPlaceholder(user)
	}
	return match{from + len(user) + 1, from + at, "password"}, !isPlaceholder(password) && !namesACredential(password)
}
