package secret

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValueBelowItsLabel(t *testing.T) {
	for _, around := range []string{
		"Password:\n§", "password:\r\n  §\r\nuser: ci", "### Password\n\n§\n", "**API key**:\n```text\n§\n```", "密码：\n§",
		"secret: |\n  §\n", "{\"password\":\n  \"§\",\n}", "deploy --token \\\n  § --force", "Secret Key:\n- `§`", "DB_PASSWORD=\n§\n",
	} {
		for _, value := range []string{"tr0ub4dor&3", fake(32), fake(700)} {
			got := builtIn.Redact(strings.Replace(around, "§", value, 1))
			assert.NotContains(t, got, value[:8], "%q", around)
			assert.NotContains(t, got, value[len(value)-8:], "%q", around)
		}
	}
	for _, harmless := range []string{
		"Password:\nSorry, try again.", "Password:\nsudo: 3 incorrect attempts", "password:\n  minLength8: true", "password:\n  sha256:\n",
		"DB_PASSWORD=\nDB_PORT2=5432", "Secret key:\n~/.ssh/id_ed25519", "token:\nutf8mb4", "reset the password\n" + hex(40), "Password:\n", "key:\n" + hex(40),
	} {
		assert.Equal(t, harmless, builtIn.Redact(harmless))
	}
}
