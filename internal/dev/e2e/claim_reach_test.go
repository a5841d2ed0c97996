package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/claim"
	"hone/internal/memory/dream"
)

const (
	claimedBranch = "Always deploy the billing service from the release branch, because main is never frozen"
	claimedKey    = "Always rotate the signing key before a release, because old keys expire"
	claimedNewKey = "Always rotate the signing key each quarter, because old keys expire"
)

func (s *sandbox) logForClaim(args ...string) string {
	return ask[struct{ ID string }](s, append([]string{"log"}, args...)...).ID
}

func TestDreamHeedsClaims(t *testing.T) {
	t.Parallel()
	for name, dreamtFirst := range map[string]bool{"new": false, "waiting": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			branch := s.logForClaim("learning", claimedBranch)
			key := s.logForClaim("learning", claimedKey)
			if dreamtFirst {
				s.hone("dream")
			}
			s.hone("claim", branch, "--validation", "contradicted", "--evidence", "main is frozen now")
			s.hone("claim", key, "--disposition", "revise", "--claim", claimedNewKey)

			dreamt := ask[dream.Result](s, "dream")
			assert.Equal(t, dream.Unchanged, ask[dream.Result](s, "dream").State)
			s.write("../answer.json", `[{"text": "Deploy billing from the release branch.", "source": "`+branch+`"}]`)
			assert.Contains(t, s.fails(3, "dream", "--from", "../answer.json"), "contradicted")
			s.approve(dreamt.Proposal.ID)
			assert.Contains(t, s.read("MEMORY.md"), claimedNewKey)
			assert.NotContains(t, s.read("MEMORY.md"), claimedKey)
			assert.NotContains(t, s.read("MEMORY.md"), claimedBranch)
		})
	}
}

func TestClaimReachesOnlyItsOwnItemOfADream(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.logForClaim("learning", claimedBranch)
	key := s.logForClaim("learning", claimedKey)
	s.approve(ask[dream.Result](s, "dream").Proposal.ID)

	retired := ask[claim.Updated](s, "claim", key, "--disposition", "retire", "--reason", "keys no longer expire", "--dry-run")
	require.NotNil(t, retired.Proposal)
	assert.Contains(t, retired.Proposal.Diff, "\n-- "+claimedKey)
	assert.NotContains(t, retired.Proposal.Diff, "\n-- "+claimedBranch)

	s.approve(ask[claim.Updated](s, "claim", key, "--disposition", "revise", "--claim", claimedNewKey).Proposal.ID)
	assert.Contains(t, s.read("MEMORY.md"), claimedNewKey)
	assert.Contains(t, s.read("MEMORY.md"), claimedBranch)
	assert.NotContains(t, s.read("MEMORY.md"), claimedKey)
}

func TestClaimLeavesASkillThatOnlyCitesItsEntry(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.deployShopWithTrouble()
	s.approve(s.suggestedSkills()[0].ID)
	assert.Nil(t, ask[claim.Updated](s, "claim", s.entries()[0].ID, "--disposition", "retire", "--reason", "the registry is open").Proposal)
}

func TestPracticeInDoubtBecomesNoSkill(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var id string
	for range 3 {
		id = s.logForClaim("best_practice", "Validate the nginx config before a reload", "--fix", "nginx -t && nginx -s reload")
		s.passDays(1)
	}
	assert.Len(t, s.suggestedSkills(), 1)
	s.hone("claim", id, "--validation", "contradicted", "--evidence", "nginx is gone")
	assert.Empty(t, s.proposals(), "the skill that was waiting is withdrawn")
	assert.Empty(t, s.suggestedSkills())

	s.hone("claim", id, "--validation", "verified", "--evidence", "it is back")
	s.hone("skill", "suggest")
	s.approve(s.proposals()[0].ID)
	revised := ask[claim.Updated](s, "claim", id, "--disposition", "revise", "--claim", "Reload with systemctl")
	assert.Nil(t, revised.Proposal)
	assert.Contains(t, revised.Notes[0], "SKILL.md")
}
