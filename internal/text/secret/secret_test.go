package secret

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// fake returns n characters that look generated.
func fake(n int) string { return strings.Repeat("q7Zk2Lm9Xw4Rt", n/13+1)[:n] }

func hex(n int) string { return strings.Repeat("3fa9c01b7e", n/10+1)[:n] }

func armour(edge string) string { return "-----" + edge + " RSA PRIVATE" + " KEY-----" }

var builtIn Scanner

func TestTokens(t *testing.T) {
	for token, kind := range map[string]string{
		"AKIA" + strings.ToUpper(fake(16)):               "aws-key",
		"AIza" + fake(35):                                "google-key",
		"LTAI" + fake(20):                                "alibaba-key",
		"ghp_" + fake(36):                                "github-token",
		"github_pat_" + fake(22) + "_" + fake(59):        "github-token",
		"glpat-" + fake(20):                              "gitlab-token",
		"npm_" + fake(36):                                "npm-token",
		"pypi-Ag" + fake(900):                            "pypi-token",
		"sk_live_" + fake(24):                            "stripe-key",
		"sk-ant-api03-" + fake(40) + "-" + fake(9):       "anthropic-key",
		"sk-proj-" + fake(48):                            "api-key",
		"sk-" + hex(32):                                  "api-key",
		hex(32) + "." + fake(16):                         "api-key",
		"hf_" + fake(34):                                 "huggingface-token",
		"xoxb-" + "1234567890-" + fake(24):               "slack-token",
		"123456789:AA" + fake(33):                        "telegram-token",
		"M" + fake(23) + "." + fake(6) + "." + fake(27):  "discord-token",
		"abc8Q~" + fake(34):                              "azure-secret",
		"eyJ" + fake(20) + "." + fake(700) + "." + "sig": "jwt",
	} {
		for _, around := range []string{"§", "use §.", "令牌是§，请保存", "a\x1b[1;31m§\x1b[0mb", `"x\n§\n"`, "q=a%20§&b", "API_KEY=§"} {
			got := builtIn.Redact(strings.Replace(around, "§", token, 1))
			assert.Equal(t, strings.Replace(around, "§", "[REDACTED:"+kind+"]", 1), got)
		}
	}
}

// secrets marks with « » the bytes that must go.
var secrets = []string{
	"«" + armour("BEGIN") + "\n" + fake(64) + "\nAb==\n" + armour("END") + "»\nnext",
	`{"private_key": "«` + armour("BEGIN") + `\n` + fake(64) + `\n` + armour("END") + `»\n"}`,
	"«" + armour("BEGIN") + "\n 2\t" + fake(64) + "\n 3\t" + fake(30) + "»\n[output cut]",
	"«" + armour("BEGIN") + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC," + strings.ToUpper(hex(32)) + "\n\n" + fake(64) + "\n" + armour("END") + "»",
	"[output cut]\n«" + fake(64) + "\nAb==\n" + armour("END") + "»",
	"postgres://app:«p@ss:w0rd»@db:5432/app", "redis://:«swordfish»@cache", "amqp://u:«ab/cd9»@mq", "https://«" + hex(40) + "»@forge.test/r.git",
	"https://a.test/v1?key=«" + fake(20) + "»&q=1", "https://a.test/?a=1&access_token=«abcdef»#top", "![b](https://a.test/b.svg?token=«" + fake(10) + "»)", "https://a.test/b?sv=1&sig=«" + fake(20) + "%3D»",
	"https://hooks.slack.com/services/«T01/B02/" + fake(24) + "»", "https://api.telegram.org/bot«123456789:AA" + fake(33) + "»/getMe",
	`-H "Authorization: Bearer «abc123»" x`, `{"Authorization": "Basic «dXNlcjpwYXNz»"}`, "authorization: «" + fake(20) + "»", "send Bearer «" + fake(30) + "»",
	"Cookie: «theme=dark; sid=" + fake(12) + "»\nHost: a", "-H 'X-Api-Key: «" + hex(32) + "»'",
	"curl -s \\\n -u admin:«swordfish» https://a.test", "curl --user 'a:«two words»'", "mysql -u root -p«swordfish» db", "mysqldump -p'«a b c»'",
	"sshpass -p «swordfish» ssh -p 2222 host", "docker login -u me -p «hunter2»", "redis-cli -a «hunter2» ping",
	"PASSWORD=«swordfish» make", "PASSWORD=«pa(ss1»", "export DB_PASS='«two words»'", "PGPASSWORD=«$2b$10$abc»", "AWS_SECRET_ACCESS_KEY=«/" + fake(39) + "»",
	`{"api_key": "«abcdef»", "n": 1}`, `{\"password\":\"«hunter2»\"}`, `"password": "«a\"b1»"`, "clientSecret: «" + fake(900) + "»",
	"run --token «abcdef» --fast", "run --password=«hunter2»", "Server=a;Pwd=«hunter2»;Database=b", "<password>«swordfish»</password>",
	"- **Secret Key**: «swordfish»\n", "**Password:** `«swordfish»`", "password: «123456»", "the password is «swordfish».", "my password is «hunter2» for now",
	"machine a login b password «hunter2»", "token: «" + hex(40) + "»", "//registry.test/:_authToken=«" + fake(12) + "»", "OPENAI_KEY=«" + fake(20) + "»",
	"密码：«hunter2»，别外传", "数据库密码是«Abc@1234»。", "密钥 «" + fake(24) + "»", "API key 是 «" + fake(12) + "»",
	"\x1b[31mpassword\x1b[0m=\x1b[1m«hunter2»\x1b[0m", "\x1b[31m«ghp_\x1b[m\x1b[K" + fake(36) + "»",
}

func TestSecretsInContext(t *testing.T) {
	for _, marked := range secrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		text := before + secret + after
		if found := builtIn.Find(text); assert.Len(t, found, 1, text) {
			assert.Equal(t, before+"[REDACTED:"+found[0].Kind+"]"+after, builtIn.Redact(text))
		}
	}
}

var harmlessTexts = []string{
	"fixed in " + hex(40), "id 123e4567-e89b-12d3-a456-426614174000", "cache key: " + hex(40), "key=123e4567-e89b-12d3-a456-426614174000",
	"private key: ~/.ssh/id_ed25519", "PWD=/x", "OLDPWD=/home/a", "secret: /run/secrets/db1", "--password-file pw1.txt", "git@forge.test:a/b.git",
	"PASSWORD=$DB_PASSWORD", "token: ${{ secrets.TOKEN }}", "${PASSWORD:-unset}", "--token <token>", "password: ***", "API_KEY=your-key-here", "API_KEY=sk-...", "TOKEN=",
	"Authorization: Bearer $TOKEN", "Authorization: Bearer YOUR_TOKEN", "Authorization: Bearer token is required", "ghp_" + strings.Repeat("x", 36),
	"max_tokens: 4096", "Pattern-Key: auth.token-expired", "Unexpected token: }", "KeyError: 'API_KEY'", "token: 4096", "tests pass: 12/12",
	"password: required", "Password: must be 8 characters", "the password is incorrect.", "the API key is stored in 1Password", "the token is expired", "secret: rotated",
	"password: string;", "def f(api_key=None):", "password=password,", "token=access_token", `api_key = os.environ["KEY"]`, "apiKey: process.env.KEY,", "secret = load_secret()",
	`print("password=" + p + "!")`, `"password": "Enter your password"`, "if password == other1", "use the --token flag", "[sudo] password for me:", "ALL=(ALL) NOPASSWD: /bin/ls",
	"postgres://user:password@host/db", "http://localhost:3000/@scope/a", "https://a.test:8080/?to=a@b.test", "ssh://git@host:22/a",
	"mysql -u root -p app", "mysql -P3306", "mkdir -p a/b", "docker run mongo -p 27017:27017", "curl -u $USER:$PASS x", "sshpass -e ssh -p 2222 a", "curl --user-agent a:b1 x",
	"task-runner-with-a-very-long-name", "sk-learn-is-a-python-library-for-ml", "npm_config_registry", "密码：已重置", "密钥：见 .env", "Cookie: see the docs",
	"keys start with " + armour("BEGIN") + " and end with " + armour("END"), "password=[REDACTED:password]",
}

func TestHarmlessTextIsUntouched(t *testing.T) {
	for _, text := range harmlessTexts {
		assert.Equal(t, text, builtIn.Redact(text))
	}
}

func TestFindGivesLines(t *testing.T) {
	got := builtIn.Find("a\r\nPASSWORD=hunter2\r\n\r\nghp_" + fake(36))
	assert.Equal(t, []Finding{{2, "password"}, {4, "github-token"}}, got)
}

func TestPatternsAndExceptions(t *testing.T) {
	s, err := New([]string{`acme-\d+`, `[A-Z]{8}`}, []string{`^acme-0$`, `^hunter`})
	require.NoError(t, err)
	assert.Equal(t, "[REDACTED:custom] acme-0 password=hunter2", s.Redact("acme-12 acme-0 password=hunter2"))

	_, err = New([]string{"ok", "a("}, nil)
	assert.ErrorContains(t, err, "pattern `a(`")
	_, err = New(nil, []string{"a*"})
	assert.ErrorContains(t, err, "exception `a*` matches empty text")
}

// Tool output is cut and joined anywhere, which puts the rules' edges against each other.
func TestRedactIsIdempotentOnSplicedText(t *testing.T) {
	samples := rapid.SampledFrom(slices.Concat(secrets, harmlessTexts, forms))
	rapid.Check(t, func(t *rapid.T) {
		var text string
		for range 4 {
			sample := unmarked(samples.Draw(t, "sample"))
			from := rapid.IntRange(0, len(sample)).Draw(t, "from")
			text += sample[from : len(sample)-rapid.IntRange(0, len(sample)-from).Draw(t, "cut")]
		}
		redacted := builtIn.Redact(text)
		require.Equal(t, redacted, builtIn.Redact(redacted))
	})
}

func unmarked(s string) string {
	return strings.NewReplacer("«", "", "»", "", "§", fake(17)).Replace(s)
}

func FuzzRedact(f *testing.F) {
	for _, text := range slices.Concat(secrets, harmlessTexts) {
		f.Add(unmarked(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		redacted := builtIn.Redact(text)
		require.Equal(t, redacted == text, builtIn.Find(text) == nil)
		require.Equal(t, redacted, builtIn.Redact(redacted))
	})
}

func BenchmarkRedactEntry(b *testing.B) {
	text := strings.Repeat("npm error 401 Unauthorized - GET https://registry.test/@scope/pkg - token expired\n", 12)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		builtIn.Redact(text)
	}
}
