package secret

import (
	"strings"

	"hone/internal/text/strutil"
)

// link is how a label is joined to its value.
type link int

const (
	unlinked link = iota
	beside        // password hunter2
	stated        // password: hunter2, the password is hunter2, password = hunter2
	flagged       // --password hunter2
	assigned      // PASSWORD=hunter2, <password>hunter2
)

const schemes = " bearer basic token bot apikey api-key key negotiate ntlm "

// findLabelled finds the values that a name, a header or a long flag announces.
func findLabelled(text string) []match {
	var found []match
	for at := 0; at < len(text); {
		from := at
		if at = skip(text, at, isWord); at == from {
			at++
			continue
		}
		if byteAt(text, from-1) == '\\' && oneOf(text[from], "nrt") {
			from++
		}
		if strings.HasSuffix(text[:from], MarkerOpen) {
			continue
		}
		if l := classify(text, from, at); l.certainty != unrelated {
			if m, ok := l.secretAfter(text, at); ok {
				found = append(found, m)
				at = m.to
			} else {
				found = append(found, l.secretsApart(text, at)...)
			}
		}
	}
	if !contains(text, isWide) {
		return found
	}
	for _, group := range nonASCIILabels {
		for _, name := range group.names {
			found = append(found, label{name: name, kind: group.kind, certainty: group.certainty}.findEach(text)...)
		}
	}
	return found
}

// findEach finds the values that the label announces, wherever it occurs.
func (l label) findEach(text string) (found []match) {
	done := 0
	for at := range occurrences(text, l.name) {
		end := at + len(l.name)
		if at < done {
			continue
		}
		if m, ok := l.secretAfter(text, end); ok {
			found = append(found, m)
			done = m.to
		} else {
			found = append(found, l.secretsApart(text, end)...)
		}
	}
	return found
}

// secretAfter judges what follows a label that ends at the offset.
func (l label) secretAfter(text string, end int) (match, bool) {
	opener := byteAt(text, end-len(l.name)-1)
	how, at := readLink(text, end, opener)
	if how == beside && strings.HasPrefix(l.name, "-") && at == end+1 {
		how = flagged
	}
	if how == beside && l.name == "password" && inNetrc(text, end) {
		how = flagged
	}
	if how == stated || how == assigned || how == flagged || isHeading(text, end) {
		if m, ok := l.secretBelow(text, at); ok {
			return m, true
		}
	}
	switch {
	case how == unlinked, opener == '$' || (opener == '{' && strings.HasSuffix(text[:end], "${"+l.name)):
		return match{}, false
	case l.kind == "cookie":
		return cookies(text, at, how)
	case l.kind == "authorization":
		scheme := skip(text, at, func(c byte) bool { return oneOf(c, "\"'`\\") })
		if to := skip(text, scheme, isLetter); byteAt(text, to) == ' ' && to > scheme {
			known := strutil.HasWord(schemes, strings.ToLower(text[scheme:to]))
			v := readValue(text, to+1, ",;")
			if how == beside || !isCredential(v.text) || (!known && !l.acceptsApart(v.text)) {
				return match{}, false
			}
			return match{v.from, v.end(text), l.kind}, true
		}
	}

	if how == stated {
		at = pastType(text, at)
	}
	stops := ""
	switch opener {
	case '?', '&':
		stops = "&#)>"
	case ';':
		stops = ";"
	case '<':
		stops = "<"
	}
	v := readValue(text, at, stops)
	// In "PASSWORD=two words" the quotes are around the name too.
	if how == assigned && v.quote == "" && oneOf(opener, `"'`) && !contains(l.name, isLower) && l.kind == "password" {
		if length := closingQuote(text[at:min(len(text), at+bareLookahead)], string(opener)); length > 0 && !strings.Contains(text[at:at+length], "=") {
			v.text = text[at : at+length]
		}
	}
	if field := beforeNextField(v.text); v.quote == "" && field != v.text {
		v.text = field
		v.long = false
	}
	// In "password=" + x the quote closes the label's string and opens no value.
	if v.from > at && text[at] == opener && how != beside && !oneOf(text[end], "\"'`\\*") {
		return match{}, false
	}
	if !l.accepts(v, how, text[v.from+len(v.text):]) {
		return match{}, false
	}
	return match{v.from, v.end(text), l.kind}, true
}

// readLink steps over what parts a label from its value, and returns where the value starts.
func readLink(text string, end int, opener byte) (link, int) {
	if opener == '<' && byteAt(text, end) == '>' {
		return assigned, end + 1
	}
	closed := skip(text, end, func(c byte) bool { return oneOf(c, "\"'`*]\\") })
	at := skip(text, closed, isSpace)
	rest := text[at:]
	if hasAnyPrefix(rest, "==", "::") {
		return unlinked, at
	}
	for _, sign := range []string{":=", "=>", "=", ":", "：", "＝", "is: ", "is ", "was ", "是：", "为：", "是:", "是", "为", "為", "は", "는 ", "은 "} {
		if !strings.HasPrefix(rest, sign) {
			continue
		}
		next := at + len(sign)
		if sign == "=" && at == closed {
			return assigned, next
		}
		if opener == '*' || strings.HasPrefix(text[next:], "** ") { // **Password:** value
			next = skip(text, next, func(c byte) bool { return c == '*' })
		}
		return stated, skip(text, next, isSpace)
	}
	if (at > closed && closed == end) || (text[end-1] >= 0x80 && at == end) {
		return beside, at
	}
	return unlinked, at
}

// pastType steps over the type in a declaration such as `SECRET: &str = "X"`.
func pastType(text string, at int) int {
	end := skip(text[:min(len(text), at+32)], at, func(c byte) bool { return isLetter(c) || oneOf(c, "&[]<>?") })
	if end > at && hasAnyPrefix(text[end:], ` = "`, ` = '`) {
		return end + len(" = ")
	}
	return at
}

// beforeNextField cuts a value such as "x;Database=y" where the next name=value starts.
func beforeNextField(s string) string {
	for i := range len(s) {
		if oneOf(s[i], "&;,") {
			if end := skip(s, i+1, isWord); end > i+2 && end < len(s)-1 && s[end] == '=' {
				return s[:i]
			}
		}
	}
	return s
}

// cookies takes a whole Cookie header, since any name in it may be the session's.
func cookies(text string, at int, how link) (match, bool) {
	from := skip(text, at, func(c byte) bool { return oneOf(c, "\"'`\\[ \r\n") })
	end := from
	secret := false
	for next := from; how != beside && (secret || next < from+lookahead); {
		name := skip(text, next, isDotted)
		if name == next || byteAt(text, name) != '=' {
			break
		}
		v := readValue(text, name+1, ";")
		isAttribute := strutil.HasWord("path domain expires max-age samesite", strings.ToLower(text[next:name]))
		secret = secret || (len(v.text) >= 6 && !isPlaceholder(v.text) && !isAttribute)
		if !secret && v.long {
			break
		}
		end = v.end(text) + len(v.quote)
		if byteAt(text, end) != ';' {
			break
		}
		next = skip(text, end+1, isSpace)
	}
	return match{from, end, "cookie"}, secret
}

// inNetrc reports whether the label that ends at the offset follows "login NAME", as it does in a .netrc file.
func inNetrc(text string, end int) bool {
	before := text[max(end-bareLookahead, 0):end]
	if !strings.Contains(before, "machine ") {
		return false
	}
	fields := strings.Fields(before)
	return len(fields) >= 3 && fields[len(fields)-3] == "login"
}
