package secret

import "strings"

// recordReach is how far from its name a record's value may stand.
const recordReach = 200

// secretInRecord finds the value field beside a name, as in {"name": "DB_PASSWORD", "value": "X"}, on whichever line.
func (l label) secretInRecord(text string, end int) (match, bool) {
	if !oneOf(byteAt(text, end), "\"'\\<:,\r\n") && !hasAnyPrefix(text[end:], " {", " =", " value", " Value") {
		return match{}, false
	}
	if m, ok := l.secretInFields(text, end, min(len(text), end+recordReach)); ok {
		return m, true
	}
	// The value may come first, if a bracket shows where the record starts.
	start := max(end-len(l.name)-lookahead, 0)
	before := text[start : end-len(l.name)]
	bracket := strings.LastIndexAny(before, "{}<>")
	if bracket < 0 || oneOf(before[bracket], "}>") || !hasAnySuffix(strings.TrimRight(before, `"'\:= `), "name", "Name", "key", "Key") {
		return match{}, false
	}
	return l.secretInFields(text, start+bracket, end)
}

// secretInFields looks for a value field in text[at:to], up to the end of the record.
func (l label) secretInFields(text string, at, to int) (match, bool) {
	afterPlistKey := strings.HasPrefix(text[at:], "</key>")
	for ; at < to && text[at] != '}'; at++ {
		from := at
		if at = skip(text[:to], at, isAlnum); at == from {
			continue
		}
		field := text[from:at]
		if strings.EqualFold(field, "name") && byteAt(text, from-1) != '/' { // The next record starts.
			break
		}
		isPlist := afterPlistKey && field == "string" && byteAt(text, from-1) == '<'
		if (isPlist || hasAnySuffix(field, "value", "Value", "VALUE", "default", "Default")) && oneOf(byteAt(text, at), "\"'\\:=> ") {
			if v := valueFrom(text, at); l.acceptsInRecord(v) {
				return match{v.from, v.end(text), l.kind}, true
			}
		}
		at--
	}
	return match{}, false
}

// secretInElement finds the content of an XML element that has the label in its opening tag, as its name or in an attribute.
func (l label) secretInElement(text string, end int) (match, bool) {
	rest := text[end:min(len(text), end+recordReach)]
	tagEnd := strings.IndexByte(rest, '>')
	if tagEnd < 0 || strings.Contains(rest[:tagEnd], "<") || byteAt(rest, tagEnd-1) == '/' {
		return match{}, false
	}
	before := text[max(end-recordReach, 0):end]
	if opening := strings.LastIndexByte(before, '<'); opening <= strings.LastIndexByte(before, '>') || byteAt(before, opening+1) == '/' {
		return match{}, false
	}
	at := skip(text, end+tagEnd+1, isBlank)
	stops := "<"
	if strings.HasPrefix(text[at:], "<![CDATA[") {
		at += len("<![CDATA[")
		stops = "]"
	}
	v := readValue(text, at, stops)
	if !l.acceptsInRecord(v) {
		return match{}, false
	}
	m := match{v.from, v.end(text), l.kind}
	return m, hasAnyPrefix(text[skip(text, m.to, isBlank):], "</", "]]>")
}

func (l label) acceptsInRecord(v value) bool {
	isWord := l.kind == "password" && !l.suffixed && len(v.text) >= 6 && contains(v.text, isDigit) && !isLocation(v.text)
	isPhrase := l.isConstant() && strings.Count(v.text, "-") >= 2
	return l.acceptsApart(v.text) || ((isWord || isPhrase) && l.accepts(v, stated, ""))
}
