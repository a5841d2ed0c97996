package secret

import (
	"slices"
	"strings"

	"hone/internal/text/strutil"
)

// passwordFlag is a short option whose meaning depends on the program.
type passwordFlag struct {
	programs []string
	flags    []string
	attached bool   // the value must follow with no space; otherwise the program prompts
	after    string // what parts a user name from the password
	first    bool   // the program goes on to run another, which has options of its own
}

var passwordFlags = []passwordFlag{
	{programs: []string{"curl"}, flags: []string{"--user", "--proxy-user", "-u", "-U", "-su", "-sSu"}, after: ":"},
	{programs: []string{"mysql", "mariadb"}, flags: []string{"-p"}, attached: true},
	{programs: []string{"sshpass"}, flags: []string{"-p"}, first: true},
	{programs: []string{"docker login", "podman login", "registry login", "az login", "oc login", "mongo"}, flags: []string{"-p"}},
	{programs: []string{"redis-cli"}, flags: []string{"-a"}},
	{programs: []string{"sqlcmd", "unzip", "zip ", "mosquitto_", "ipmitool", "bcp "}, flags: []string{"-P"}}, //nolint:misspell // The program's name.
	{programs: []string{"7z"}, flags: []string{"-p"}, attached: true},
	{programs: []string{"ssh-keygen"}, flags: []string{"-N", "-P"}},
	{programs: []string{"ldapsearch", "ldapadd", "ldapmodify"}, flags: []string{"-w"}},
	{programs: []string{"nuget push"}, flags: []string{"-k"}},
	{programs: []string{"openssl enc", "openssl aes"}, flags: []string{"-k", "-K"}},
	{programs: []string{"snmp"}, flags: []string{"-A", "-X"}},
	{programs: []string{"lftp"}, flags: []string{"-u"}, after: ","},
	{programs: []string{"security add-"}, flags: []string{"-w"}},
	{programs: []string{"smbclient"}, flags: []string{"-U"}, after: "%"},
}

func findInCommands(text string) []match {
	if !strings.Contains(text, " -") && !strings.Contains(text, "\t-") {
		return nil
	}
	var found []match
	for _, rule := range passwordFlags {
		// A dash is rarer than a letter, so it is quicker to rule out the flags than the programs.
		if !slices.ContainsFunc(rule.flags, func(flag string) bool { return strings.Contains(text, flag) }) {
			continue
		}
		for _, program := range rule.programs {
			end := 0
			for at := range occurrences(text, program) {
				if at >= end && startsWord(text, at) {
					found, end = rule.scanArguments(text, skip(text, at+len(strings.TrimSpace(program)), isWord), found)
				}
			}
		}
	}
	return append(found, findAfterUser(text)...)
}

// findAfterUser finds, whatever the program, an opaque value given to -p or -w on a line that names a user with -u,
// and the password in a user:password pair given to such an option.
func findAfterUser(text string) (found []match) {
	password := label{kind: "password"}
	for at := range occurrences(text, " -") {
		option := text[at+len(" -") : skip(text, at+len(" -"), isWord)]
		if !strutil.HasWord("u U a -user -username -auth -creds -login", option) {
			continue
		}
		user := valueFrom(text, at+len(" -")+len(option))
		if name, rest, isPair := strings.Cut(user.text, ":"); isPair && !isID(rest) && password.acceptsApart(rest) {
			found = append(found, match{user.from + len(name) + 1, user.end(text), password.kind})
		}
		_, end := lineAround(text, at)
		for _, flag := range []string{" -p ", " -P ", " -w ", " -W "} {
			if i := strings.Index(text[at:end], flag); i >= 0 && option != "a" {
				if v := readValue(text, at+i+len(flag), ""); password.acceptsApart(v.text) {
					found = append(found, match{v.from, v.end(text), password.kind})
				}
			}
		}
	}
	return found
}

// scanArguments adds the passwords of one command, and returns where it ends.
func (rule passwordFlag) scanArguments(text string, at int, found []match) ([]match, int) {
	for ; at < len(text); at++ {
		if endsCommand(text, at) {
			break
		}
		if !isSpace(text[at]) {
			continue
		}
		argument := text[at+1:]
		if rule.first && isLetter(byteAt(argument, 0)) {
			break
		}
		i := slices.IndexFunc(rule.flags, func(flag string) bool { return strings.HasPrefix(argument, flag) })
		if i < 0 {
			continue
		}
		from := at + 1 + len(rule.flags[i])
		if byteAt(text, from) == '-' || (rule.attached && isSpace(byteAt(text, from))) {
			continue
		}
		v := readValue(text, skip(text, from, isSpace), "")
		if m, ok := rule.password(text, v); ok {
			found = append(found, m)
			at = m.to - 1
		}
	}
	return found, at
}

func (rule passwordFlag) password(text string, v value) (match, bool) {
	user, password, ok := strings.Cut(v.text, rule.after)
	if !ok || strings.HasPrefix(user+":", MarkerOpen) {
		return match{}, false
	}
	m := match{v.from + len(user) + len(rule.after), v.end(text), "password"}
	if rule.after != "" && password == "" { // an API key given as the user
		return match{v.from, v.from + len(user), "token"}, len(user) >= 20 && isRandom(user)
	}
	// "docker run mongo -p 27017:27017" publishes a port.
	isPorts := strings.Contains(password, ":") && !contains(password, isLetter)
	return m, !isPorts && !isPlaceholder(password) && !namesACredential(password) && !isProse(password)
}

func endsCommand(text string, at int) bool {
	if text[at] == '\n' {
		return !hasAnySuffix(text[:at], "\\", "\\\r")
	}
	return text[at] == '`' || hasAnyPrefix(text[at:], " | ", "&&", "; ")
}
