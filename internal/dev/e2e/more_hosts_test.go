package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// replay is one conversation of a replayedHost.
type replay struct {
	*sandbox
	replayedHost
	host, id string
}

func (r replay) fill(text string) string {
	file := filepath.Join(r.home, strings.ReplaceAll(r.transcript, "$ID", r.id))
	return strings.NewReplacer("$ID", r.id, "$DIR", r.dir, "$FILE", file).Replace(text)
}

func (r replay) send(payload string) string {
	r.t.Helper()
	answer := r.exec(r.fill(payload), binary, "hook", r.host)
	require.Equal(r.t, result{stdout: answer.stdout}, answer)
	return answer.stdout
}

func (r replay) saveTranscript() {
	switch r.transcript {
	case "":
	case opencodeStore:
		r.inOpencodeStore(r.fill(r.lines))
	default:
		r.write(r.fill("$FILE"), r.fill(r.lines)+"\n")
	}
}

func TestReplayedHost(t *testing.T) {
	t.Parallel()
	for name, host := range replayedHosts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newInstallHome(t)
			if host.own != "" {
				home.write(host.settings, host.own)
			}
			home.hone("install", name)
			assert.Empty(t, ask[installPlan](home, "install", name).Steps)
			s := home.repository("shop")
			s.write("../.gemini/tmp/shop/.project_root", s.dir)

			first := replay{s, host, name, "first"}
			first.send(host.prompt)
			assert.Empty(t, first.send(host.before))
			first.send(host.after)
			s.flushHooks() // A host may write its transcript late.
			first.saveTranscript()
			entries := s.flushHooks()
			require.Len(t, entries, 2)
			assert.Equal(t, replayedPrompt, entries[0].Text)
			assert.Equal(t, hookEntry{Session: "first", Project: "shop", Command: "./deploy.sh", Exit: 3, Output: replayedOutput},
				hookEntry{Session: entries[1].Session, Project: entries[1].Project, Command: entries[1].Command, Exit: entries[1].Exit, Output: entries[1].Output})

			second := replay{s, host, name, "second"}
			if host.transcript == "" {
				assert.Contains(t, s.fails(1, "ingest", "--host", name), "cannot read the past conversations")
			} else {
				second.saveTranscript()
				missed := replay{s, host, name, "missed"}
				missed.send(host.start)
				missed.saveTranscript()
				s.hone("cycle")
				assert.Len(t, ask[[]hookEntry](s, "list"), 4, "the cycle reads what hooks missed, and no other conversation")
				read := ask[struct{ Added, Known int }](s, "ingest", "--host", name)
				assert.Equal(t, struct{ Added, Known int }{2, 4}, read, "only the conversation that no hook saw is new")
				assert.Equal(t, "shop", ask[[]hookEntry](s, "list")[5].Project)
			}

			const rule = "Deploy through the pipeline."
			id := s.proposeHere(rule).ID
			s.hone("approve", id)
			s.guard(id, "--run", "deploy.sh")
			assert.Equal(t, 1, strings.Count(second.send(host.start), rule))
			assert.Contains(t, second.send(host.before), host.stops)
			s.hone("revert", id, "--yes")
			third := replay{s, host, name, "third"}
			assert.NotContains(t, third.send(host.start), rule)
			assert.Empty(t, third.send(host.before))

			home.hone("uninstall", name)
			left, _ := os.ReadFile(home.path(host.settings))
			assert.Equal(t, host.own, string(left))
		})
	}
}

func TestAFixLearnedInOneHostReachesTheOthers(t *testing.T) {
	t.Parallel()
	home := newInstallHome(t)
	home.hone("install", "claude-code")
	s := home.repository("shop")
	claude := s.claudeSession("one")
	claude.after("./deploy.sh", 3, replayedOutput)
	claude.after("./deploy.sh --env staging", 0, "deployed")
	s.flushHooks()
	for name, host := range replayedHosts {
		assert.Contains(t, replay{s, host, name, name}.send(host.after), "--env staging", name)
	}
}

func TestCursorRunningClaudeCodesHooksCountsNothingTwice(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	cursor := replayedHosts["cursor"]
	for _, name := range []string{"cursor", "claude-code"} {
		s.hone("install", name)
	}
	s.hone("pref", "set", "units", "metric")
	for _, payload := range []string{cursor.start, cursor.prompt, cursor.before, cursor.after} {
		replay{s, cursor, "cursor", "one"}.send(payload)
		assert.Empty(t, replay{s, cursor, "claude-code", "one"}.send(payload))
	}
	assert.Len(t, s.flushHooks(), 2)
	s.hone("uninstall", "cursor")
	assert.NoFileExists(t, s.path(cursor.settings))
}

func TestAMissingHoneBlocksNoHostThatFailsClosed(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	var settings struct {
		Hooks struct {
			BeforeTool []struct{ Hooks []struct{ Command string } }
			PreToolUse []struct{ Bash string }
		}
	}
	for _, name := range []string{"gemini", "copilot"} {
		s.hone("install", name)
		require.NoError(t, json.Unmarshal([]byte(s.read(replayedHosts[name].settings)), &settings))
	}
	for _, command := range []string{settings.Hooks.BeforeTool[0].Hooks[0].Command, settings.Hooks.PreToolUse[0].Bash} {
		require.Contains(t, command, binary)
		ran := s.exec("{}", "sh", "-c", strings.ReplaceAll(command, binary, s.path("gone")))
		assert.Equal(t, result{stderr: ran.stderr}, ran)
	}
}

func TestACallThatOpencodeFinishesLaterIsRead(t *testing.T) {
	t.Parallel()
	s := newInstallHome(t)
	s.hone("install", "opencode")
	replay{s, replayedHosts["opencode"], "opencode", "one"}.saveTranscript()
	s.inOpencodeStore(`UPDATE part SET data = replace(data, 'completed', 'running')`)
	assert.Equal(t, 1, ask[intake](s, "ingest", "--host", "opencode").Added)
	s.inOpencodeStore(`UPDATE part SET data = replace(data, 'running', 'completed'), time_updated = time_updated + 1`)
	before := s.read(opencodeStore)
	assert.Equal(t, 1, ask[intake](s, "ingest", "--host", "opencode").Added)
	assert.Equal(t, before, s.read(opencodeStore))
}
