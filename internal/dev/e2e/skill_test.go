package e2e

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"hone/internal/app/cycle"
	"hone/internal/dev/testenv"
	"hone/internal/loop/review"
	"hone/internal/memory/skills"
)

const shopSkill = "skills/deploy-shop/SKILL.md"

// skillSession ingests a Claude Code transcript of one request, and lets a day pass. A command fails if " => " and its output follow it.
func (s *sandbox) skillSession(session, request string, commands ...string) {
	s.t.Helper()
	var transcript strings.Builder
	say := func(role string, content any) {
		s.now = s.now.Add(10 * time.Second)
		require.NoError(s.t, json.NewEncoder(&transcript).Encode(map[string]any{
			"type": role, "sessionId": session, "uuid": session + s.now.String(), "timestamp": s.now, "message": map[string]any{"role": role, "content": content},
		}))
	}
	say("user", request)
	for _, line := range commands {
		command, output, failed := strings.Cut(line, " => ")
		id := "toolu_" + session + s.now.Format("20060102150405")
		if failed {
			output = "Exit code 1\n" + output
		}
		say("assistant", []any{map[string]any{"type": "tool_use", "id": id, "name": "Bash", "input": map[string]string{"command": command}}})
		say("user", []any{map[string]any{"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": output}})
	}
	s.write("../"+session+".jsonl", transcript.String())
	s.hone("ingest", "../"+session+".jsonl")
	s.passDays(1)
}

func shopDeployment(version, namespace string, trouble ...string) []string {
	image := "registry.example.com/shop:" + version
	return append(append([]string{"git pull --ff-only", "npm ci", "npm test", "npm run build && npm prune", "docker build -t " + image + " ."}, trouble...),
		"docker push "+image, "kubectl set image deployment/shop shop="+image+" --namespace "+namespace,
		"kubectl rollout status deployment/shop --namespace "+namespace, "curl -fsS https://shop.example.com/healthz")
}

func (s *sandbox) deployShopWithTrouble() {
	s.skillSession("first", "Please deploy the shop", shopDeployment("1.4.2", "prod",
		"docker push registry.example.com/shop:1.4.2 => unauthorized: authentication required",
		"docker login registry.example.com --password "+journalToken)...)
}

func (s *sandbox) suggestedSkills() []review.ProposalView {
	return ask[skills.Suggested](s, "skill", "suggest").Proposals
}

func TestDeploymentBecomesASkillThatCanBeFollowed(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "apply", "auto")
	s.deployShopWithTrouble()
	assert.Len(t, ask[skills.Suggested](s, "skill", "suggest", "--dry-run").Proposals, 1)
	assert.Empty(t, s.proposals())
	proposed := s.suggestedSkills()
	require.Len(t, proposed, 1)
	assert.NoFileExists(t, s.path(shopSkill), "a skill always waits")
	s.hone("cycle")
	assert.Contains(t, s.hone("session", "show"), "## Skills Generated\n\n- "+shopSkill)
	assert.Empty(t, ask[skills.Suggested](s, "skill", "suggest").Proposals)

	made := s.approve(proposed[0].ID)
	text := s.read(shopSkill)
	var front map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(strings.Split(text, "---\n")[1]), &front))
	assert.Len(t, front, 3)
	assert.Equal(t, "deploy-shop", front["name"])
	assert.Contains(t, text, "failed with `unauthorized: authentication required`. It worked after `docker login")
	assert.Contains(t, text, "## Verification\n\n- `kubectl rollout status")
	assert.Contains(t, text, s.entries()[0].ID)
	assert.NotRegexp(t, `TODO|REDACTED|<\w+>|`+journalToken, text)
	assert.Equal(t, "pending", s.entries()[0].Status, "the error may still deserve a rule")
	assert.Empty(t, s.git("status", "--porcelain"))

	if runtime.GOOS != "windows" {
		for _, program := range []string{"git", "npm", "docker", "kubectl", "curl"} {
			s.write("../bin/"+program, "#!/bin/sh\necho "+program+" \"$@\"\n[ \"$*\" != \"$FAIL\" ]\n")
			require.NoError(t, os.Chmod(s.path("../bin/"+program), 0o755))
		}
		script := s.path("skills/deploy-shop/scripts/run.sh")
		follower := s.with("PATH="+s.path("../bin")+":"+os.Getenv("PATH"), "PASSWORD=x")
		assert.Contains(t, follower.exec("", script).stderr, "VERSION")
		want := strings.Join(shopDeployment("2.0.0", "prod", "docker login registry.example.com --password x"), "\n")
		assert.Equal(t, strings.Replace(want, " && ", "\n", 1)+"\n", follower.with("VERSION=2.0.0").exec("", script).stdout)
		assert.NotContains(t, follower.with("VERSION=2.0.0", "FAIL=run build").exec("", script).stdout, "docker")
	}

	s.passDays(40)
	assert.Empty(t, ask[cycle.Report](s, "cycle").Verified, "a skill is never reverted for want of evidence")
	s.git("revert", "--no-edit", made.Commit)
	assert.NoFileExists(t, s.path(shopSkill))
	assert.Equal(t, "reverted", s.changes()[0].Status)
	assert.Contains(t, s.hone("skill", "suggest", "--days", "90"), "was reverted")
}

func TestRepeatsUpdateTheSkillAndAddNoTwin(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.deployShopWithTrouble()
	s.approve(s.suggestedSkills()[0].ID)
	first := s.read(shopSkill)
	s.skillSession("second", "ship it to staging", shopDeployment("1.5.0", "staging")...)
	assert.Empty(t, s.suggestedSkills())

	s.skillSession("third", "deploy the shop again", shopDeployment("1.6.0", "qa")...)
	proposed := s.suggestedSkills()
	require.Len(t, proposed, 1)
	assert.Equal(t, shopSkill, proposed[0].Target)
	update := s.approve(proposed[0].ID)
	assert.Contains(t, s.read(shopSkill), `--namespace "$NAMESPACE"`)
	assert.Contains(t, s.read(shopSkill), "authentication required")
	assert.Empty(t, ask[skills.Suggested](s, "skill", "suggest").Proposals)

	s.hone("revert", update.ID, "--yes")
	assert.Equal(t, first, s.read(shopSkill))
	assert.Empty(t, s.suggestedSkills())
}

func TestHandWrittenSkillOnlyGainsPitfalls(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	const path = "skills/release/SKILL.md"
	mine := strings.ReplaceAll("---\nname: release\ndescription:  Mine.\n---\n\n```sh\n"+strings.Join(shopDeployment("$TAG", "prod"), "\n")+"\n```\n", "\n", "\r\n")
	s.commit(path, mine)
	s.deployShopWithTrouble()
	s.approve(s.suggestedSkills()[0].ID)
	assert.True(t, strings.HasPrefix(s.read(path), mine+"\r\n## Pitfalls\r\n"), s.read(path))
	assert.Len(t, ask[[]skills.Skill](s, "skill", "list"), 1)
}

func TestRejectedSkillNeedsNewEvidence(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.deployShopWithTrouble()
	s.hone("reject", s.suggestedSkills()[0].ID)
	for i, session := range []string{"a", "b", "c"} {
		s.skillSession(session, "deploy the shop", shopDeployment("2.0."+string(rune('0'+i)), "prod")...)
		assert.Len(t, s.suggestedSkills(), i/2)
	}
	s.skillSession("d", "deploy the shop", shopDeployment("2.1.0", "prod")...)
	assert.Empty(t, s.suggestedSkills(), "one more run leaves the open proposal as it is")
}

func TestProvenPracticeBecomesAScript(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for i := range 3 {
		s.hone("log", "best_practice", "Validate the nginx config before a reload", "--fix", "nginx -t && nginx -s reload")
		s.hone("log", "best_practice", "Install with pnpm", "--fix", "pnpm install")
		s.passDays(1)
		assert.Len(t, ask[skills.Suggested](s, "skill", "suggest").Proposals, i/2)
	}
	s.approve(s.proposals()[0].ID)
	assert.Contains(t, s.read("skills/validate-nginx-config-before-reload/scripts/run.sh"), "nginx -t && nginx -s reload")
	assert.Equal(t, "promoted", s.entries()[0].Status)
}

func TestSkillOnRequestIsTrackedAndRecommended(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "kind", "project")
	s.hone("config", "set", "host", "claude-code")
	s.fails(2, "skill", "new", "empty", "--description", "Nothing yet.")
	s.fails(1, "skill", "new", "x", "--document", "missing.md")
	s.fails(3, "skill", "new", "x", "--description", "d", "--step", "make", "--dir", "../out")
	s.hone("skill", "new", "Renew Certs", "--description", "Renew the TLS certificates.", "--trigger", "https expired",
		"--step", "certbot renew", "--step", "Tell the team <!-- hone:end -->")
	assert.Contains(t, s.fails(1, "skill", "used", "renew-certs"), "only proposed")
	s.hone("skill", "new", "renew-certs", "--pitfall", "Port 80 must be free")
	require.Len(t, s.proposals(), 1)
	s.approve(s.proposals()[0].ID)
	const path = ".claude/skills/renew-certs/SKILL.md"
	assert.Regexp(t, "(?s)1. `certbot renew`.*Port 80 must be free", s.read(path))
	assert.NotContains(t, s.read(path), "<!--")
	s.fails(3, "skill", "new", "renew-certs", "--pitfall", "Port 80 must be free")
	twin := ask[review.ProposalView](s, "skill", "new", "tls", "--description", "Renew TLS certificates", "--note", "Runs monthly", "--dry-run")
	assert.Equal(t, path, twin.Target)

	assert.Len(t, ask[[]skills.Skill](s, "skill", "list", "--unused"), 1)
	s.hone("skill", "used", "renew", "--failed")
	s.passDays(1)
	s.skillSession("s1", "the site is down", "cat "+path, "certbot renew")
	s.hone("cycle")
	s.hone("skill", "suggest")
	shown := ask[skills.Skill](s, "skill", "show", "renew-certs")
	assert.Equal(t, []int{2, 1}, []int{shown.Uses, shown.Successes})
	assert.Equal(t, []string{"https expired"}, shown.Triggers)
	assert.Empty(t, ask[[]skills.Skill](s, "skill", "list", "--unused"))

	assert.Contains(t, s.hone("context", "--topic", "our https has expired"), path+":1: (worked 1 of 2 times) Renew the TLS")
	assert.NotContains(t, s.hone("context", "--topic", "weather"), path)
	s.approve(ask[review.ProposalView](s, "skill", "new", "renew-certs", "--auto-trigger", "off").ID)
	assert.NotContains(t, s.hone("context", "--topic", "https expired certificates"), path)
}

func TestOrdinaryCodingSessionsGiveNoSkill(t *testing.T) {
	t.Parallel()
	transcripts := testenv.Data(t, "transcripts")
	s := newWorkspace(t)
	s.hone("ingest", transcripts)
	suggested := ask[skills.Suggested](s, "skill", "suggest", "--days", "1000")
	assert.Empty(t, suggested.Proposals)
	assert.NotEmpty(t, suggested.Skipped)
}
