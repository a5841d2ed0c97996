package secret

import (
	"slices"
	"strings"

	"hone/internal/text/strutil"
)

// certainty is how surely a label announces a secret.
type certainty int

const (
	unrelated certainty = iota
	possible            // "key", "auth": only a long generated value counts
	likely              // "token", which lexers and models have too: a generated value counts
	certain             // "password", "api key": a plain word can count
)

// label is a name that may have a secret after it.
type label struct {
	name      string
	kind      string
	certainty certainty
}

const (
	keyQualifiers = " api secret access private auth signing encryption master license licence account app client" +
		" consumer subscription admin service shared hmac jwt aes webhook "
	tokenQualifiers = " api access auth refresh bearer bot secret private personal oauth security gateway github gitlab npm slack "
	// harmless are the qualifiers of keys and tokens that open nothing.
	harmless = " public publishable pattern cache primary foreign sort partition idempotency unexpected page next" +
		" continuation cancellation eos bos pad unk host gpg has is no "
)

// classify judges the identifier at text[from:to], with the word before it for the likes of "Secret Key".
func classify(text string, from, to int) label {
	name := text[from:to]
	if !mayBeLabel(name) {
		return label{}
	}
	parts := words(strings.TrimRight(name, "0123456789"))
	last := parts[len(parts)-1]
	qualifier := ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	} else if byteAt(text, from-1) == ' ' {
		if before := words(text[max(from-16, 0):from]); len(before) > 0 && isAlnum(byteAt(text, from-2)) {
			qualifier = before[len(before)-1]
		}
	}
	compound := len(parts) > 1
	variable := !contains(name, isLower)
	inQuery := oneOf(byteAt(text, from-1), "?&") && byteAt(text, to) == '='

	l := label{name: name}
	rank := func(kind string, otherwise certainty, isCertain bool) {
		l.kind = kind
		l.certainty = otherwise
		if isCertain {
			l.certainty = certain
		}
	}
	switch {
	case compound && strutil.HasWord(harmless, qualifier), qualifier == "unexpected", qualifier == "public", name == "NOPASSWD":
	case hasAnySuffix(last, "password", "passphrase", "passcode", "storepass"):
		rank("password", certain, true)
	case last == "passwd":
		rank("password", likely, byteAt(text, to) == '=' || compound)
	case strutil.HasWord("pass pwd pw psk sshpass", last):
		inConnectionString := last == "pwd" && !variable && byteAt(text, to) == '='
		rank("password", likely, (compound && variable) || last == "sshpass" || inConnectionString)
	case strings.HasSuffix(last, "secret"), last == "base" && qualifier == "key":
		rank("secret", certain, true)
	case strings.HasSuffix(last, "token"):
		rank("token", likely, (variable && byteAt(text, to) == '=') || strings.HasPrefix(name, "--") ||
			strutil.HasWord(tokenQualifiers, qualifier) || strutil.HasWord(tokenQualifiers, strings.TrimSuffix(last, "token")))
	case strings.HasSuffix(last, "key"):
		rank("api-key", possible, strutil.HasWord(keyQualifiers, qualifier) ||
			strutil.HasWord(keyQualifiers, strings.TrimSuffix(last, "key")))
		if l.certainty == possible && (inQuery || (variable && compound)) {
			l.certainty = likely
		}
	case last == "authorization", last == "cookie":
		rank(last, likely, false)
	case strutil.HasWord("credential credentials sessionid pat", last), inQuery && strutil.HasWord("sig signature", last):
		rank("secret", likely, false)
	case last == "auth", last == "bearer", last == "data" && qualifier == "key", inQuery && last == "code":
		rank("token", possible, false)
	}
	return l
}

// mayBeLabel rules out most words without allocating.
func mayBeLabel(name string) bool {
	name = strings.TrimRight(name, "0123456789")
	return slices.ContainsFunc(labelEndings, func(ending string) bool {
		return len(name) >= len(ending) && name[len(name)-1]|0x20 == ending[len(ending)-1] &&
			strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

var labelEndings = []string{
	"password", "passwd", "phrase", "code", "pass", "pwd", "pw", "psk", "secret", "base", "token", "key", "authorization",
	"cookie", "credential", "credentials", "sessionid", "pat", "sig", "signature", "auth", "bearer", "data",
}

var eastAsianLabels = []label{
	{"密码", "password", certain}, {"密碼", "password", certain}, {"口令", "password", certain},
	{"授权码", "password", certain}, {"パスワード", "password", certain}, {"비밀번호", "password", certain},
	{"密钥", "secret", certain}, {"秘钥", "secret", certain}, {"密鑰", "secret", certain},
	{"金鑰", "secret", certain}, {"私钥", "secret", certain}, {"令牌", "token", likely}, {"凭证", "secret", likely},
}
