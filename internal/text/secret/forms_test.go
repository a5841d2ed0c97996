package secret

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// forms are the ways in which tools print a secret, which stands at §.
var forms = []string{
	// A name with a suffix, or in another language.
	"DB_PASSWORD_STAGING=§", "apiKeyProd: §", `{"SecretString":"§"}`, `"api_keys": ["§"]`, "Passwort: §", "Contraseña: §", "mot de passe : §",
	"Пароль: §", "senha=§", "Das Datenbankpasswort ist §", "contraseña de la base: §", "APIキー：§",
	// Later in the phrase.
	"['deploy', '--password', '§']", "${DB_PASSWORD:-§}", "define( 'DB_PASSWORD', '§' );", `os.getenv("API_KEY", "§")`, `c.setPassword("§")`,
	"CREATE USER a IDENTIFIED BY '§';", "ALTER ROLE a WITH PASSWORD '§'", "A temporary password is generated for root@localhost: §",
	"| api_key | §  |", "gh secret set DEPLOY --body §", `~ password = "old" -> "§"`, "requirepass §",
	// In another field, or in a column.
	"- name: DB_PASSWORD\n  value: §", `{"name":"API_TOKEN","type":"text","value":"§"}`, `<add key="ApiKey" value="§"/>`,
	"\"db_password\": {\n \"sensitive\": true,\n \"value\": \"§\"\n}", "<name>db.password</name>\n<value>§</value>",
	"user,password,role\nann,§,admin\n", " id | api_key\n----+-----\n  1 | §\n", "'set-cookie': [\n 'sid=§; Path=/'\n]",
	// Connection strings and escapes.
	"app:§@tcp(db:3306)/app", "sqlplus app/§@db:1521/x", `https:\/\/me:§@git.test`, "u=https%3A%2F%2Fme%3A§%40git.test", "a%3D1%26password%3D§%26b",
	"{&quot;password&quot;:&quot;§&quot;}", `{\\\"token\\\":\\\"§\\\"}`,
	// No label, but the text before speaks of access.
	"$ cat ~/.pgpass\ndb:5432:app:ann:§", `conn = db.connect("db.test", "ann", "§")`, "Use this password to go on:\n\n§\n",
	// Declarations and other formats.
	`const API_SECRET: &str = "§";`, "<key>ApiKey</key>\n<string>§</string>", "Unseal Key 2: §", "machine a\n login b\n password §",
	`<string name="maps_api_key" translatable="false">§</string>`, "<password encrypted=\"no\">\n  §\n</password>", "<token><![CDATA[§]]></token>",
	`{"value": "§", "name": "DB_PASSWORD"}`, `<input value="§" name="password">`, "{User:ann Password:§ SSL:true}", "secret_id      §",
	// In a reply.
	"can you send the password?\n§", "<ann> here is the token\n<ann> §",
	"ann: what is the wifi password?\nbob: one moment\nbob: §", "expect \"Password:\"\nsend \"§\\r\"", "p.expect('password:')\np.sendline('§')",
	// At a position.
	"*:*:*:ann:§", "rabbitmqctl add_user ann §", "htpasswd -b users ann §", "net user ann § /add", `jwt.sign({ a: f(1, 2) }, "§")`,
	// Commands.
	"echo § | docker login -u me --password-stdin", "echo '§' | sudo -S ls", `printf '%s' "§" | gh auth login --with-token`,
	"echo ann:§ | chpasswd", "sudo -S ls <<< §", "anytool -u ann -p §", "http -a ann:§ a.test",
}

func TestFormsThatToolsPrint(t *testing.T) {
	for _, form := range forms {
		for _, value := range []string{"Zq5XlrWi0B7kd93Hs", "Winter!2031x", fake(200)} {
			if len(value) > bareLookahead && strings.Contains(form, "§@") {
				continue
			}
			got := builtIn.Redact(strings.Replace(form, "§", value, 1))
			assert.NotContains(t, got, value[:8], "%q", form)
			assert.NotContains(t, got, value[len(value)-8:], "%q", form)
		}
	}
}

func TestValuesThatReadAsWordsOrIDs(t *testing.T) {
	const uuid = "123e4567-e89b-12d3-a456-426614174000"
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	for form, value := range map[string]string{
		"| password | § |":                 "blue-door-19",
		"${DB_PASSWORD:-§}":                "bluedoor19",
		"the password for staging is §":    "blue-door-19",
		"CREATE USER a IDENTIFIED BY '§';": "blue-door",
		"- name: DB_PASSWORD\n  value: §":  "blue-door-nine",
		"ALTER ROLE a WITH PASSWORD '§';":  "blue-door",
		"run --password=§ a":               "blue.door.nine",
		"password: §":                      "Blue.Door.19",
		"-passout pass:§":                  "blue-door-19",
		"{Password:§ SSL:true}":            "swordfish",
		"token: § was sent":                "kqvZxOUFTqSwzsKXl",
		"db:5432:app:ann:§":                "blue-door",
		"SecretID: §":                      uuid,
		"ann: here is the api key\nann: §": uuid,
		"-Dsonar.login=§":                  hex(40),
		`smtp.login("ann@a.test", "§")`:    "qwmzkrtbvnxplsdh",
		`{"auth":"§"}`:                     encode("ann:swordfish"),
		"DATABASE_URL: §":                  encode("postgres://ann:swordfish@db/app"),
	} {
		got := builtIn.Redact(strings.Replace(form, "§", value, 1))
		if found := builtIn.Find(strings.Replace(form, "§", value, 1)); assert.Len(t, found, 1, form) {
			assert.Equal(t, strings.Replace(form, "§", MarkerOpen+found[0].Kind+"]", 1), got)
		}
	}
}

func TestNamesNearOrdinaryValues(t *testing.T) {
	for _, text := range []string{
		"docker build --secret id=npmrc,src=.npmrc .", "gcloud secrets versions access latest --secret=db-url", `"generate-password": "1.7.1"`,
		"SSH_KEY=id_ed25519", "the user in Assistant#5", "--- PASS: TestV2Of3Kinds (0.00s)", "PASSWORD_MIN_LENGTH=12", "API_KEY_ID=" + fake(20), "TOKEN_URL=https://a.test/" + fake(20), "secretName: tls-2031",
		"token expired, request id: " + fake(20), "invalid token for req_" + fake(20), "fix password reset in " + hex(40),
		"- name: DB_PASSWORD\n  valueFrom: x\n- name: BUILD\n  value: " + hex(20), `["password", "address2"]`, "echo y | sudo apt-get install a",
		"echo $TOKEN | docker login --password-stdin", "echo hello | grep login", "docker run -u 1000 -p 8080:80 a", "npm i @scope/Pkg2Name@latest",
		"name,token_count\nann," + fake(12), "password reset: src/e2e/Reset2Form.test.ts",
		"password = np.int64", "password: form.password12", "--secret-id prod/db", "secret_id_accessor   " + hex(32), "a.go:1204:func:main:unused", "password reset fixed in release-2031",
		`<string name="password" translatable="false">Password</string>`, "ann: I fixed the password form\nann: " + hex(40), "Set-Cookie: a=b; Max-Age=31536000",
		`{"node_id": "MDQ6VXNlcjEyMzQ1"}`, "fe80:1234:abcd:ef01:2345:6789", `login("ann", password)`, "rabbitmqctl add_user ann $PASSWORD", "token = getHTTPAuthHeaderForURL", "run --token=args.token",
	} {
		assert.Equal(t, text, builtIn.Redact(text))
	}
}
