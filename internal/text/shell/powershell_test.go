package shell_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/text/shell"
)

func TestTheProgramsOfAPowerShellLine(t *testing.T) {
	for line, want := range map[string]string{
		`& "C:\Program Files\nodejs\npm.cmd" ci`:            "C:/Program Files/nodejs/npm.cmd ci",
		`npm ci 2>&1; if ($?) { npm test } else { exit 1 }`: "npm ci, npm test, exit 1",
		`if (-not (Test-Path x)) {npm ci}`:                  "npm ci",
		`Set-Location .\web\; npm ci 2>$null && npm test`:   "cd ./web/, npm ci, npm test",
		"git push `\r\n  --force":                           "git push --force",
		"git commit -m @'\ndon't; npm ci\n'@":               "git commit -m don't; npm ci",
		"echo 'if ($?) { npm ci }' \"a`\"; & npm ci\"":      `echo if ($?) { npm ci } a"; & npm ci`,
	} {
		var got []string
		for _, command := range shell.Commands(shell.FromPowerShell(line)) {
			if len(command.Layers) > 0 && command.Layers[0][0] != ":" {
				got = append(got, strings.Join(command.Layers[0], " "))
			}
		}
		assert.Equal(t, want, strings.Join(got, ", "), line)
	}
}
