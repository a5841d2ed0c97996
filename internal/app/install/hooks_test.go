package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/external/host/codex"
)

func TestAnEarlierInstallGetsTheToolsThatItLacks(t *testing.T) {
	const (
		own    = `{"type":"command","command":"/bin/hone hook codex"}`
		theirs = `{"type":"command","command":"lint"}`
	)
	for name, c := range map[string]struct {
		group    string
		outdated bool
		matchers []string
	}{
		"as it was written":  {`{"matcher":"Bash","hooks":[` + own + `]}`, true, []string{"Bash|apply_patch"}},
		"shared with a user": {`{"matcher":"Bash","hooks":[` + theirs + `,` + own + `]}`, true, []string{"Bash", "apply_patch"}},
		"widened by a user":  {`{"matcher":"*","hooks":[` + own + `]}`, false, []string{"*"}},
	} {
		r := &receipt{Host: "codex", Home: t.TempDir(), Binary: "/bin/hone"}
		path := filepath.Join(r.Home, "hooks.json")
		require.NoError(t, os.WriteFile(path, []byte(`{"hooks":{"PreToolUse":[`+c.group+`]}}`), 0o666))
		assert.Equal(t, c.outdated, r.outdated() != "", name)

		plan := &Plan{Host: r.Host, Binary: r.Binary, agent: codex.Profile(), receipt: r}
		hooks := &settings{plan: plan, path: path}
		for range 2 {
			plan.addHooks(hooks)
		}
		require.NoError(t, hooks.err)
		var matchers []string
		for _, group := range hooks.get("hooks", "PreToolUse").Children() {
			matchers = append(matchers, group.Get("matcher").Text())
		}
		assert.Equal(t, c.matchers, matchers, name)
	}
}

func TestAWindowsHookIsReplacedWhereItStands(t *testing.T) {
	for command, outdated := range map[string]bool{
		`\"C:/Users/Ann Lee/hone.exe\"`: true,
		`C:\"/Users/Ann Lee/hone.exe\"`: false,
	} {
		r := &receipt{Host: "codex", Home: t.TempDir(), Binary: "/bin/hone"}
		path := filepath.Join(r.Home, "hooks.json")
		content := `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + command + ` hook codex"}]}]}}`
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
		assert.Equal(t, outdated, r.outdated() != "", command)

		plan := &Plan{Host: r.Host, Binary: r.Binary, agent: codex.Profile(), receipt: r}
		hooks := &settings{plan: plan, path: path}
		plan.addHooks(hooks)
		require.Len(t, hooks.get("hooks", "Stop").Children(), 1, command)
		assert.Equal(t, "/bin/hone hook codex", hooks.get("hooks", "Stop", "0", "hooks", "0", "command").Text())
	}
}
