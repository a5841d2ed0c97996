package e2e

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// secretCore is part of every invented secret, so that one search finds any of them.
const secretCore = "Zq7Lk2Xw9Rt4"

var secretToken = "ghp_" + strings.Repeat(secretCore, 3)

// placesWithTheSecret searches every git object, reachable or not, and every file under .git.
func (s *sandbox) placesWithTheSecret() (places []string) {
	s.t.Helper()
	for line := range strings.Lines(s.git("cat-file", "--batch-all-objects", "--batch")) {
		if strings.Contains(strings.ToLower(line), strings.ToLower(secretCore)) {
			places = append(places, "an object: "+line)
		}
	}
	require.NoError(s.t, filepath.WalkDir(s.path(".git"), func(path string, item fs.DirEntry, err error) error {
		if err == nil && !item.IsDir() && strings.Contains(strings.ToLower(s.read(path)), strings.ToLower(secretCore)) {
			places = append(places, path)
		}
		return err
	}))
	return places
}

func withSecretIn(args []string, flags string) []string {
	for _, flag := range strings.Fields(flags) {
		args = append(args, "--"+flag, "see "+secretToken)
	}
	return args
}

func TestSecretsAreRedactedOnEveryWayIn(t *testing.T) {
	t.Parallel()
	const fields = "fix command output details title context cause pattern-key area source project tag file see-also reproducible complexity frequency related-feature"
	s := newWorkspace(t)
	said := "Deploy with " + secretToken + " only."
	id := ask[logged](s, withSecretIn([]string{"log", "error", said}, fields+" tool session")...).ID
	s.hone(withSecretIn([]string{"edit", id}, fields+" text remove")...)
	s.hone(withSecretIn([]string{"claim", id}, "claim name scope authority trigger watch evidence")...)
	s.hone("reject", ask[proposal](s, "promote", id, "--text", said).ID, "--reason", said)
	s.hone(withSecretIn([]string{"resolve", id}, "commit pr notes")...)
	s.hone("score", "8", "8", "8", "8", "8", said, "--session", secretToken)
	rule := s.addRule("Release with " + secretToken + " from the main branch.")
	s.hone("verify", rule.ID, "--outcome", "effective", "--evidence", said)
	s.hone("revert", rule.ID, "--yes", "--reason", said)
	s.write("AGENTS.md", s.read("AGENTS.md")+"\nBe brief.\n")
	s.hone("record-change", "AGENTS.md", said, said)
	s.write("AGENTS.md", s.read("AGENTS.md")+"\n"+said+"\n")
	s.fails(3, "record-change", "AGENTS.md", "Add a note", "It helps")
	s.write("MEMORY.md", said+"\n")
	s.fails(3, "promote", id, "--text", "Keep the notes short.", "--target", "MEMORY.md")

	s.ingestEvents(
		failedRunLine(secretToken, "deploy --token "+secretToken, strings.Repeat("x", 4080)+" "+secretToken+strings.Repeat("\nmore", 50000)),
		eventLine{"type": "run", "tool": secretToken, "project": secretToken},
		eventLine{"type": "user", "text": "No, use this instead: " + secretToken},
		eventLine{"type": "log", "kind": "insight", "text": said, "tags": []string{secretToken}},
	)
	s.write(".learnings/ERRORS.md", "## [ERR-20260220-001] "+secretToken+"\n\n**Password**: "+secretCore+"\n\n### Summary\n"+said+"\n\n### API key\n"+secretCore+"\n")
	s.hone("import", "--propose")
	s.hone("cycle")
	assert.Empty(t, s.placesWithTheSecret())
}

func TestSecretsOfEveryShape(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var lines []eventLine
	for _, shape := range []string{
		"PASSWORD=§", "login --token §", "Secret Key: §", "密码：§", "Password:\n§", "postgres://app:§@db.test/shop", "Authorization: Bearer §",
		"xoxb-1234567890-§§", "sk-ant-api03-§§§", "eyJ§§.eyJ§§.§§", "-----BEGIN PRIVATE" + " KEY-----\n§§§\n-----END PRIVATE KEY-----",
	} {
		lines = append(lines, eventLine{"type": "log", "kind": "insight", "text": strings.ReplaceAll(shape, "§", secretCore)})
	}
	harmless := "commit " + s.git("rev-parse", "HEAD") + ", run 123e4567-e89b-42d3-a456-426614174000, key in ~/.ssh/id_ed25519"
	s.ingestEvents(append(lines, eventLine{"type": "log", "kind": "insight", "text": harmless})...)
	assert.Empty(t, s.placesWithTheSecret())
	assert.Equal(t, harmless, s.listedTexts()[len(lines)])
}

func TestSecretsFollowTheUsersPatterns(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "secrets.patterns", `ACME-\d{6}`)
	s.hone("config", "set", "secrets.exceptions", "^demo-")
	s.hone("log", "insight", "ACME-204816 and PASSWORD=demo-4821x")
	assert.Equal(t, []string{"[REDACTED:custom] and PASSWORD=demo-4821x"}, s.listedTexts())
}

func TestASecretIsNotTakenAsASetting(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.fails(3, "config", "set", "secrets.patterns", secretToken)
	s.hone("config", "set", "secrets.patterns", "token=[a-z0-9]{20}")
	assert.Empty(t, s.placesWithTheSecret())
}

func TestPurgeLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "correction", "Ask before deploying to staging.", "--fix", "Always ask before deploying to staging.", "--pattern-key", "ask-first")
	lines := []eventLine{
		failedRunLine("a", "unlock "+secretCore, "unlock: error: bad phrase "+secretCore),
		{"type": "log", "kind": "correction", "text": "staging opens with " + secretCore, "pattern_key": "ask-first", "at": "2026-03-02T10:00:00Z"},
	}
	s.ingestEvents(lines...)
	all := s.entries()
	s.hone("edit", all[1].ID, "--details", secretCore)
	s.hone("promote", all[0].ID)
	s.git("init", "-q", "--bare", "../origin")
	s.git("remote", "add", "origin", "../origin")
	s.git("push", "-q", "origin", "main", "hone/ledger")
	s.hone("forget", all[1].ID)
	require.NotEmpty(t, s.placesWithTheSecret())

	s.hone("forget", all[1].ID, "--purge")
	assert.Contains(t, s.hone("forget", all[2].ID, "--purge"), "git push --force")
	assert.Empty(t, s.placesWithTheSecret())
	assert.Zero(t, s.ingestEvents(lines...).Added)
	assert.Equal(t, all[:1], s.entries())

	s.git("fetch", "-q")
	assert.Equal(t, all[:1], s.entries())
	assert.Contains(t, s.fails(1, "doctor"), "was purged")
	s.hone("forget", all[1].ID, "--purge")
	s.hone("forget", all[2].ID, "--purge")
	s.git("push", "-q", "--force", "origin", "hone/ledger")
	s.git("fetch", "-q")
	s.hone("doctor")
	assert.Empty(t, s.placesWithTheSecret())
}

func TestPurgeOutlastsEditsToTheSource(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	importAs := func(status string) {
		s.write(".learnings/LEARNINGS.md", oldLogEntry("001", status, "The door opens with "+secretCore, "Knock first."))
		s.hone("import")
	}
	importAs("pending")
	importAs("in_progress")
	s.hone("forget", "--purge", "LRN-20260220-001")
	importAs("in_progress")
	importAs("resolved")
	assert.Empty(t, s.placesWithTheSecret())
}

func TestPurgeAppliesANewPatternToEverything(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.ingestEvents(
		eventLine{"type": "run", "command": "unlock " + secretCore},
		eventLine{"type": "log", "kind": "insight", "text": "one " + secretCore},
		eventLine{"type": "log", "kind": "insight", "text": "two " + secretCore},
	)
	s.hone("config", "set", "secrets.patterns", `Zq\w{10}`)
	id := s.entries()[0].ID
	assert.Contains(t, s.fails(1, "doctor"), "hone forget --purge "+id)
	s.hone("forget", "--purge", id)
	assert.Empty(t, s.placesWithTheSecret())
	assert.Equal(t, []string{"two [REDACTED:custom]"}, s.listedTexts())
}
