package secret

import (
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
	// suffixed means that the name goes on after its telling word, as DB_PASSWORD_STAGING does.
	suffixed bool
}

const (
	keyQualifiers = " api secret access private auth signing encryption master license licence account app client" +
		" consumer subscription admin service shared hmac jwt aes webhook unseal recovery preshared storage deploy "
	tokenQualifiers = " api access auth refresh bearer bot secret private personal oauth security gateway github gitlab npm slack "
	// harmless are the qualifiers of keys and tokens that open nothing.
	harmless = " public publishable pattern cache primary foreign sort partition idempotency unexpected page next" +
		" continuation cancellation eos bos pad unk host gpg has is no "
)

// attributes are what can be said about a secret without giving it away, as in PASSWORD_FILE and "token id".
const attributes = " id ids uid uuid guid name names ref reference arn file filename path dir url uri endpoint host type kind" +
	" format length len size count limit usage index version revision hash digest sha checksum fingerprint thumbprint" +
	" prefix suffix hint label field header policy pattern regex algorithm alg expiry expires expiration ttl at date time" +
	" timestamp user username email account address owner request trace commit job run session pod container image provider" +
	" store manager sha256 sha1 md5 etag nonce serial "

// classify judges the identifier at text[from:to] by the last word in it that announces a secret.
func classify(text string, from, to int) label {
	name := text[from:to]
	if !mayBeLabel(name) {
		return label{}
	}
	parts := words(strings.TrimRight(name, "0123456789"))
	for last := len(parts) - 1; last >= 0; last-- {
		suffixed := last < len(parts)-1
		if singular, isPlural := strings.CutSuffix(parts[last], "s"); isPlural && hasAnySuffix(singular, "key", "token", "secret", "password") {
			parts[last] = singular
			suffixed = true
		}
		l := classifyWords(text, from, to, parts[:last+1])
		l.suffixed = suffixed
		if l.certainty >= likely || (l.certainty == possible && !suffixed) {
			return l
		}
		// Vault and Consul call a credential a "secret id".
		isSecretID := !suffixed && last > 0 && parts[last] == "id" && parts[last-1] == "secret"
		if last > 0 && strutil.HasWord(attributes, parts[last]) && !isSecretID {
			break
		}
	}
	return label{}
}

// classifyWords judges the last of an identifier's parts, with the word before it for the likes of "Secret Key".
func classifyWords(text string, from, to int, parts []string) label {
	name := text[from:to]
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
	case byteAt(text, from-1) == ':' && byteAt(text, to) == ':' && isDigit(byteAt(text, from-2)): // a part of an ARN
	case !mayBeLabel(last) && last != "base" && last != "data":
	case compound && strutil.HasWord(harmless, qualifier), qualifier == "unexpected", qualifier == "public", name == "NOPASSWD", parts[0] == "public":
	case name == "PASS" && byteAt(text, to) == ':': // a test's result
	case hasAnySuffix(last, "password", "passphrase", "passcode", "storepass", "keypass", "requirepass", "masterauth", "rootpw", "bindpw"):
		rank("password", certain, true)
	case hasAnySuffix(last, "passwort", "kennwort"), strutil.HasWord(foreignPasswords, last), last == "passe" && qualifier == "de":
		// A plain word after it cannot be told from that language's prose.
		rank("password", likely, byteAt(text, to) == '=')
	case last == "identified" && hasAnyPrefix(text[to:], " BY ", " by '", " WITH "):
		rank("password", certain, true)
	case strings.HasSuffix(last, "passwd"):
		rank("password", likely, byteAt(text, to) == '=' || compound)
	case strutil.HasWord("pass pwd pw psk sshpass mdp", last):
		inConnectionString := last == "pwd" && !variable && byteAt(text, to) == '='
		rank("password", likely, (compound && variable) || last == "sshpass" || inConnectionString || (last == "psk" && byteAt(text, to) == '='))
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
	case last == "cookie" && compound && !strutil.HasWord("set http", qualifier):
		rank("secret", likely, false)
	case last == "authorization", last == "cookie":
		rank(last, likely, false)
	case strutil.HasWord("credential credentials cred creds sessionid jsessionid phpsessid pat jwt", last), strutil.HasWord(foreignSecrets, last),
		inQuery && strutil.HasWord("sig signature", last):
		rank("secret", likely, false)
	case strutil.HasWord("auth login bearer salt pepper", last), last == "data" && qualifier == "key", inQuery && last == "code":
		rank("token", possible, false)
	}
	return l
}

// The words for "password" and "secret" that other languages write in ASCII.
const (
	foreignPasswords = "passwort kennwort wachtwoord senha contrasena motdepasse parola haslo heslo salasana losenord passord" +
		" adgangskode jelszo sifre lozinka sandi"
	foreignSecrets = "secreto segredo segreto geheimnis geheim clave chave chiave jeton schluessel sleutel"
)

// labelStems holds a part of every word that classify knows.
const labelStems = "pass pwd pw psk secret token key auth login cookie cred sessionid sessid pat sig bearer code salt pepper jwt mdp identified " +
	foreignPasswords + " " + foreignSecrets

// stemsByStart files each stem under the low bits of its first two letters, which are the same in either case.
var stemsByStart = func() (table [32 * 32][]string) {
	for stem := range strings.FieldsSeq(labelStems) {
		table[startOf(stem)] = append(table[startOf(stem)], stem)
	}
	return table
}()

func startOf(s string) int { return int(s[0]&31)<<5 | int(s[1]&31) }

// mayBeLabel rules out most words without allocating.
func mayBeLabel(name string) bool {
	for ; len(name) >= 2; name = name[1:] {
		for _, stem := range stemsByStart[startOf(name)] {
			if len(name) >= len(stem) && strings.EqualFold(name[:len(stem)], stem) {
				return true
			}
		}
	}
	return false
}

// nonASCIILabels are looked for as they stand, since many scripts put no space around a word.
// A first letter that may be a capital is left out.
var nonASCIILabels = []struct {
	kind      string
	certainty certainty
	names     []string
}{
	{"password", certain, []string{
		"密码", "密碼", "口令", "授权码", "パスワード", "비밀번호", "암호", "ароль", "ПАРОЛЬ",
		"ωδικός πρόσβασης", "كلمة المرور", "رمز عبور", "סיסמה", "पासवर्ड", "รหัสผ่าน",
	}},
	{"password", likely, []string{"ontraseña", "ONTRASEÑA", "asło", "ösenord", "elszó", "şifre", "Şifre", "ật khẩu"}},
	{"secret", certain, []string{"密钥", "秘钥", "密鑰", "金鑰", "私钥", "秘密鍵", "シークレット", "APIキー", "API 키", "비밀 키", "시크릿"}},
	{"secret", likely, []string{"凭证", "екрет", "ключ", "Ключ", "chlüssel", "clé", "Clé"}},
	{"token", likely, []string{"令牌", "トークン", "토큰", "токен", "Токен"}},
}
