package secret

import "strings"

// webhooks are the addresses whose remaining path is the credential. Each has "hook" in it.
var webhooks = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
	"webhook.office.com/webhookb2/", "outlook.office.com/webhook/",
	"/open-apis/bot/v2/hook/", "hooks.zapier.com/hooks/catch/",
}

func findWebhooks(text string) (found []match) {
	if !strings.Contains(text, "hook") {
		return nil
	}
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
	return found
}

// findInURLs finds webhooks and the credentials before a host. Query parameters are labelled values.
func findInURLs(text string) []match {
	found := findWebhooks(text)
	for at := range occurrences(text, "://") {
		if m, ok := userInfo(text[:min(len(text), at+lookahead)], at+len("://")); ok {
			found = append(found, m)
		}
	}
	for at := range occurrences(text, "@") {
		if m, ok := loginBefore(text, at); ok {
			found = append(found, m)
		}
	}
	return found
}

// loginBefore finds the password of a connection string that has no scheme: user:X@tcp(host), or user/X@host.
func loginBefore(text string, at int) (match, bool) {
	from := at
	for from > max(at-bareLookahead, 0) && isBare(text[from-1]) && !oneOf(text[from-1], ":/") {
		from--
	}
	password := text[from:at]
	hasUser := oneOf(byteAt(text, from-1), ":/") && isAlnum(byteAt(text, from-2))
	if !hasUser || password == "" {
		return match{}, false
	}
	m := match{from, at, "password"}
	before := strings.TrimRightFunc(text[max(from-bareLookahead, 0):from-1], func(r rune) bool { return r < 0x80 && isDotted(byte(r)) })
	if text[from-1] == '/' && hasAnySuffix(before, "@", "/") { // a package's or a file's name
		return m, false
	}
	host := text[at+1:]
	if hasAnyPrefix(host, "tcp(", "unix(", "cloudsql(") {
		return m, !isPlaceholder(password) && !namesACredential(password)
	}
	// A package's version and an image's digest also follow an at sign.
	isHost := (isLetter(byteAt(host, 0)) || hasAnyPrefix(host, "//")) && !hasAnyPrefix(host, "sha256:")
	return m, isHost && !isID(password) && label{kind: "password"}.acceptsApart(password)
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
