package secret

import (
	"slices"
	"strings"
)

// findByPosition finds the secrets that have no name, only a place in a command, a call or a record.
func findByPosition(text string) []match {
	return slices.Concat(findInAccountCommands(text), findInCalls(text), findInPgpass(text))
}

// accountCommands set up access, and take the secret as a plain argument.
// Each is split at its telling word, so that the text is searched once for each such word.
var accountCommands = []struct {
	before []string
	word   string
}{
	{[]string{"add", "add_", "add-", "create", "create_", "create-", "authenticate_", "net "}, "user "},
	{[]string{"user ", "users "}, "add "},
	{[]string{"ht", "smb", "_"}, "passwd "},
	{[]string{"change_", "change-", "set_", "set-", "reset-"}, "password "},
	{[]string{"snmp-server ", "snmp ", "ro", "rw"}, "community "},
	{[]string{"mc "}, "alias set "},
	{[]string{"enable "}, "secret "},
	{[]string{"-server ", "isakmp "}, "key "},
	{[]string{"vault "}, "login "},
	{[]string{"> "}, "AUTH "},
	{[]string{"ConvertTo-"}, "SecureString "},
}

// findInAccountCommands finds the last argument of such a command that looks like a password.
func findInAccountCommands(text string) (found []match) {
	for _, command := range accountCommands {
		for at := range occurrences(text, command.word) {
			if !hasAnySuffix(text[:at], command.before...) {
				continue
			}
			if m, ok := lastPassword(text, at+len(command.word)); ok {
				found = append(found, m)
			}
		}
	}
	return found
}

func lastPassword(text string, at int) (m match, found bool) {
	const mostArguments = 5
	password := label{kind: "password"}
	previous := ""
	for range mostArguments {
		v := readValue(text, skip(text, at, isSpace), "")
		if v.text == "" || isProse(v.text) {
			break
		}
		at = v.end(text) + len(v.quote)
		isOption := strings.HasPrefix(v.text, "-") || strings.HasPrefix(previous, "--")
		if !isOption && !isID(v.text) && password.acceptsApart(v.text) {
			m = match{v.from, v.end(text), password.kind}
			found = true
		}
		if !isSpace(byteAt(text, at)) || endsCommand(text, at) {
			break
		}
		previous = v.text
	}
	return m, found
}

// findInCalls finds the quoted second argument of a call that logs in or signs, as in login(user, "X") and jwt.sign(claims, "X").
func findInCalls(text string) (found []match) {
	for at := range occurrences(text, "(") {
		if !takesSecretSecond(text[:at]) {
			continue
		}
		from, ok := secondArgument(text[:min(len(text), at+recordReach)], at+1)
		if !ok {
			continue
		}
		v := readValue(text, from, "")
		isLiteral := oneOf(byteAt(v.quote, 0), `"'\`) && consistsOf(v.text, isBare)
		isLongEnough := len(v.text) >= 12 || (len(v.text) >= 8 && contains(v.text, isDigit))
		if isLiteral && isLongEnough && !isPlaceholder(v.text) && !isLocation(v.text) && !isLabelName(v.text) {
			found = append(found, match{v.from, v.end(text), "secret"})
		}
	}
	return found
}

// takesSecretSecond judges the name of the function that a text ends in.
func takesSecretSecond(text string) bool {
	return hasAnySuffix(text, "login", "Login", "BasicAuth", "basicAuth", "DigestAuth", "auth=", "Credential", "Credentials",
		"jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "JWT.encode", "JWT.decode", "createHmac", "AES.encrypt", "AES.decrypt")
}

// secondArgument steps over a call's first argument, with whatever it has in brackets.
func secondArgument(text string, at int) (int, bool) {
	for depth := 0; at < len(text) && depth >= 0; at++ {
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 {
				return skip(text, at+1, isBlank), true
			}
		}
	}
	return 0, false
}

// findInPgpass finds the last field of host:port:database:user:password.
func findInPgpass(text string) (found []match) {
	isName := func(c byte) bool { return isDotted(c) || c == '*' }
	for colon := range occurrences(text, ":") {
		at := skip(text, colon+1, func(c byte) bool { return isDigit(c) || c == '*' })
		port := text[colon+1 : at]
		isPort := port == "*" || (len(port) >= 4 && strings.Contains(port, "43")) // 5432, 5433, 6432, 15432 and the like
		if !isPort || byteAt(text, at) != ':' || !isName(byteAt(text, colon-1)) {
			continue
		}
		v := readValue(text, at+1, "")
		fields := strings.SplitN(v.text, ":", 3)
		if len(fields) < 3 {
			continue
		}
		names := fields[0] + fields[1]
		password := fields[2]
		// A line number, a time and an IPv6 address are followed by more numbers.
		hasNames := fields[0] != "" && fields[1] != "" && consistsOf(names, isName) && !isDigit(names[0]) && !isID(names)
		if hasNames && len(password) >= 6 && !isPlaceholder(password) && !namesACredential(password) {
			found = append(found, match{v.from + len(v.text) - len(password), v.end(text), "password"})
		}
	}
	return found
}
