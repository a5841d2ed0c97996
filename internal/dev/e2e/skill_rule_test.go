package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const planWithoutInit = `terraform plan => Error: Backend initialization required, please run "terraform init"`

func TestOneRecoveryIsARuleAndNoSkill(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.skillSession("a", "plan the change", planWithoutInit, planWithoutInit, "terraform init", "terraform plan")
	assert.Empty(t, s.suggestedSkills(), "not as a new tool")
	for _, session := range []string{"b", "c"} {
		s.skillSession(session, "plan the change", planWithoutInit, "terraform init", "terraform plan")
	}
	assert.Empty(t, s.suggestedSkills(), "nor as a repeated procedure")
	assert.Contains(t, s.hone("skill", "suggest"), "one failure and its fix")
	s.hone("cycle")
	proposals := s.proposals()
	require.Len(t, proposals, 1)
	s.approve(proposals[0].ID)

	s.passDays(31)
	for _, session := range []string{"d", "e", "f"} {
		s.skillSession(session, "plan the change", "terraform init", "terraform plan")
	}
	assert.Empty(t, s.suggestedSkills(), "nor because the rule is followed")

	s.skillSession("g", "plan the change, and save that as a skill", planWithoutInit, "terraform init", "terraform plan")
	assert.Len(t, s.suggestedSkills(), 1, "unless the user asks")
}

func TestRecoveryWithinALongerProcedureIsItsPitfall(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, session := range []string{"a", "b", "c"} {
		s.skillSession(session, "roll out the change", planWithoutInit, "terraform init", "terraform plan", "terraform apply", "ansible-playbook site.yml")
	}
	assert.Len(t, s.suggestedSkills(), 1)
}

func TestToolThatTookTwoLessonsBecomesASkill(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.skillSession("a", "set up the hosts", "ansible-playbook site.yml => ERROR! the role 'nginx' was not found", "ansible-galaxy install nginx",
		"ansible-playbook site.yml => ERROR! Attempting to decrypt but no vault secrets found", "ansible-playbook site.yml --vault-id prod")
	assert.Len(t, s.suggestedSkills(), 1)
}
