package secret

import (
	"slices"
	"strings"

	"hone/internal/text/strutil"
)

// How much is read to judge a value, in general and if it has no quotes. The bounds keep scanning linear.
const (
	lookahead     = 512
	bareLookahead = 96
)

// value is the start of what follows a label or a flag.
type value struct {
	from  int
	text  string
	quote string // the closing quote, if it has one
	stops string // what ends it besides spaces and quotes, if it has none
	long  bool   // it goes on past the lookahead
}

var quotes = [][2]string{
	{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"「", "」"},
}

func readValue(text string, at int, stops string) value {
	window := text[at:min(len(text), at+lookahead)]
	v := value{from: at, stops: stops}
	for _, q := range quotes {
		if byteAt(window, 0) != q[0][0] {
			continue
		}
		rest, ok := strings.CutPrefix(window, q[0])
		if !ok {
			continue
		}
		v.from = at + len(q[0])
		window = rest
		if end := closingQuote(rest, q[1]); end >= 0 {
			v.text = rest[:end]
			v.quote = q[1]
			return v
		}
		break
	}
	end := skip(window[:min(len(window), bareLookahead)], 0, v.continues)
	v.long = end == bareLookahead
	v.text = trimPunctuation(window[:end])
	return v
}

func closingQuote(s, quote string) int {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' && byteAt(s, i+1) != '\n' {
			i++
		}
	}
	return -1
}

func (v value) continues(c byte) bool { return isAlnum(c) || (isBare(c) && !oneOf(c, v.stops)) }

// end returns the offset at which the whole value ends.
func (v value) end(text string) int {
	if v.long {
		return skip(text, v.from, v.continues)
	}
	return v.from + len(v.text)
}

// trimPunctuation drops what belongs to the sentence or the brackets around a value.
func trimPunctuation(s string) string {
	if isAlnum(byteAt(s, len(s)-1)) {
		return s
	}
	cutset := ".,;:"
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		if !strings.Contains(s, pair[:1]) {
			cutset += pair[1:]
		}
	}
	return strings.TrimRight(s, cutset)
}

// isPlaceholder reports whether the value stands for a secret, or says where one is kept.
func isPlaceholder(s string) bool {
	lower := strings.ToLower(s)
	switch {
	case !contains(s, func(c byte) bool { return isAlnum(c) || c >= 0x80 }), s[0] == ' ', s[0] == '-' && !isRandom(s):
		return true
	case s[0] == '$':
		return hasAnyPrefix(s, "${", "$(", "$env:") || len(s) <= 2 ||
			(!isDigit(s[1]) && consistsOf(s[1:], isDotted) && (!contains(s, isDigit) || !contains(s, isLower)))
	case hasAnyPrefix(s, "<", "{", "[", "(", "#{", "%(", "%s", "%v", "%q"), s[0] == '%' && strings.HasSuffix(s, "%"):
		return true
	case hasAnyPrefix(lower, "your", "op://", "env:", "file:", "http://", "https://", "arn:", "你的", "您的"),
		hasAnySuffix(lower, "_here", "-here", "placeholder"):
		return true
	}
	return isMasked(lower) || isPath(s) || isVariableName(s)
}

func isMasked(lower string) bool {
	return strings.Contains(lower, "***") || strings.Contains(lower, "...") || strings.Contains(lower, "…") ||
		strings.Contains(lower, "••") || strings.Contains(lower, "redacted") ||
		(strings.HasSuffix(lower, "xxx") && len(strings.TrimRight(lower, "x-_")) <= 14)
}

func isPath(s string) bool {
	hasDriveLetter := len(s) >= 2 && s[1] == ':' && isLetter(s[0]) && (len(s) == 2 || oneOf(s[2], `\/`))
	if hasAnyPrefix(s, "~/", "./", "../", "@/", "id_rsa", "id_ed25519", "id_ecdsa") || hasDriveLetter {
		return true
	}
	// Base64 can start with a slash too.
	return (s[0] == '/' && (len(s) < 32 || !consistsOf(s, isBase64) || !isRandom(s))) ||
		hasAnySuffix(s, ".pem", ".key", ".json", ".txt", ".env", ".yaml", ".yml", ".md", ".p12", ".pub")
}

// isVariableName recognises the likes of OPENAI_API_KEY.
func isVariableName(s string) bool {
	return strings.Contains(s, "_") && !contains(s, isLower) && consistsOf(s, isWord) && isWords(s)
}

// isCode recognises an expression that yields a secret, such as os.Getenv(...) or cfg.token.
func isCode(s string) bool {
	s = strings.TrimLeft(s, "&*!@")
	name := s[:skip(s, 0, func(c byte) bool { return isAlnum(c) || oneOf(c, "_.?:") })]
	if name == "" || isDigit(name[0]) || !isWords(name) {
		return false
	}
	if name != s {
		return oneOf(s[len(name)], "([<{")
	}
	return strings.Contains(name, "::") || (strings.Contains(name, ".") && (strings.Contains(name, "_") || !endsInNumber(name)))
}

// endsInNumber tells the likes of Blue.Door.19, which people choose, from fields such as user.pin2 and np.int64.
func endsInNumber(s string) bool {
	number := s[len(strings.TrimRight(s, "0123456789")):]
	return len(number) >= 2 && !strutil.HasWord("16 32 64", number) && !mayBeLabel(s)
}

// isWords reports whether s reads as words, each with at most a digit or two at its end.
func isWords(s string) bool {
	if isJumbled(s) {
		return false
	}
	parts := words(s)
	short := 0
	for _, word := range parts {
		letters := strings.TrimRight(word, "0123456789")
		if len(word) > 15 || len(word)-len(letters) > 2 || contains(letters, isDigit) {
			return false
		}
		if len(word) <= 2 {
			short++
		}
	}
	return short <= 2 || 2*short < len(parts)
}

// isOpaque tells the body of a real token from "xxxx" and "your-key-here".
func isOpaque(s string) bool { return !isWords(s) && strings.Trim(s, "xX-_.") != "" && !isMostlyX(s) }

func isMostlyX(s string) bool {
	return len(s) < 40 && len(strings.TrimRight(s, "xX")) < len(s)/3
}

// isRandom reports whether s looks generated rather than written.
func isRandom(s string) bool {
	if !consistsOf(s, isBare) || !contains(s, isLetter) || isWords(s) {
		return false
	}
	parts := words(s)
	return len(parts) == 1 || slices.ContainsFunc(parts, func(word string) bool {
		return len(word) > 15 || (contains(word, isDigit) && contains(word, isLetter))
	}) || (contains(s, isUpper) && contains(s, isLower) && len(s) < 4*len(parts))
}

// namesACredential recognises the stand-ins of examples, as in user:password@host.
func namesACredential(s string) bool {
	return strutil.HasWord("password passwd pass pwd pw secret token key apikey api_key api-key pat", strings.ToLower(s))
}

// isProse reports whether the word describes a secret or its type rather than being one.
func isProse(word string) bool {
	return strutil.HasWord(proseWords, strings.ToLower(word))
}

const proseWords = " a an the this that these it its is are was be not no none null nil undefined empty blank true false" +
	" yes on off ok n/a na tbd todo unset set same other any all and or to for in at from with without as if of by via" +
	" required optional missing invalid valid wrong incorrect correct expired expires unknown hidden masked omitted" +
	" present absent found needed mandatory default auto enabled disabled bad good fine weak strong short long old new" +
	" safe unsafe secure insecure private public sensitive stale gone lost fresh ready active available unavailable" +
	" okay right different mismatch error failure fail success successful denied forgotten unchanged case-sensitive" +
	" string str int number bool boolean bytes text varchar object secretstr value name id type field flag option" +
	" argument parameter header here there below above see ask use prompt env environment file stdin keychain vault" +
	" 1password bitwarden await async function include omit same-origin read write read-only inherit bearer basic" +
	" oauth oauth2 jwt plaintext hash bcrypt argon2 argon2id pbkdf2 sha256 sha512 base64 aes256 rsa ed25519 utf-8" +
	" example sample dummy fake foo bar sorry permission reset also now still always never only what where simple unused "
