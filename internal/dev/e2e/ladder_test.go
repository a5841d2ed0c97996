package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recordedRule is a change that no person approved.
func (s *sandbox) recordedRule(file string) changeRow {
	s.t.Helper()
	s.commit(file, "# "+file+"\n")
	s.write(file, "# "+file+"\n\nKeep replies short.\n")
	return ask[changeRow](s, "record-change", file, "Asked for short replies in "+file, "They ran long")
}

// climbLadder uses the agent and runs the cycle every so many days, and returns the days of each change's actions.
func (s *sandbox) climbLadder(every, days int) map[string]map[int][]string {
	s.t.Helper()
	steps := map[string]map[int][]string{}
	for day := every; day <= days; day += every {
		s.passDays(every - 1)
		s.liveDays(1, loopOther)
		for _, action := range s.loopCycle().Verification {
			if steps[action.Change] == nil {
				steps[action.Change] = map[int][]string{}
			}
			steps[action.Change][day] = append(steps[action.Change][day], action.Action)
		}
	}
	return steps
}

func TestLadderTakesEachStepOnce(t *testing.T) {
	t.Parallel()
	for name, every := range map[string]int{"daily": 1, "weekly": 7} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			s.hone("config", "set", "apply", "auto")
			s.commit("TOOLS.md", "# Tools\n")
			s.liveDays(3, loopNpm.logged())
			applied := s.loopCycle().Applied
			require.Len(t, applied, 1)
			approved := s.addRule("Write the test first.")
			recorded := s.recordedRule("SOUL.md")

			whole := map[int][]string{14: {"reminder"}, 21: {"revert_proposed"}, 28: {"reverted"}}
			assert.Equal(t, map[string]map[int][]string{
				applied[0].ID: whole, recorded.ID: whole, approved.ID: {14: {"reminder"}, 21: {"revert_proposed"}},
			}, s.climbLadder(every, 29))
			assert.Equal(t, 1, s.loopSettle().Waiting)

			s.hone("config", "set", "verify.revert_unproven", "true")
			assert.Equal(t, []string{"reverted"}, s.loopCycle().did(approved))
		})
	}
}

func TestLadderStandsStillOnHoliday(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	measured := s.capturedRule()
	recorded := s.recordedRule("SOUL.md")
	s.passDays(35)
	assert.Empty(t, s.loopSettle().Verification)
	assert.Equal(t, "pending", s.verdictOn(measured).Verdict)
	s.liveDays(2, loopOther)
	assert.Empty(t, s.loopCycle().Verification, "coming back is not a month of use")

	s.liveDays(40, loopOther)
	assert.Equal(t, []string{"revert_proposed"}, s.loopSettle().did(recorded), "a late cycle asks before it reverts")
	s.passDays(30)
	assert.Empty(t, s.loopCycle().Verification)
	s.liveDays(2, loopOther)
	assert.Equal(t, []string{"reverted"}, s.loopCycle().did(recorded))
}

func TestLadderExemptions(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "verify.revert_unproven", "true")
	s.recordedRule("USER.md")
	s.recordedRule("skills/reply/SKILL.md")
	s.hone("pin", s.recordedRule("SOUL.md").ID)
	for text, flags := range map[string][]string{"Back up before a migration.": {"--priority", "critical"}, "Never print tokens.": {"--area", "security"}} {
		s.approve(ask[proposal](s, "promote", ask[logged](s, append([]string{"log", "learning", text}, flags...)...).ID, "--text", text).ID)
	}
	assert.Empty(t, s.climbLadder(7, 35))
}

func TestLadderEndsWithAnAnswer(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	measured := s.capturedRule()
	judged := s.recordedRule("SOUL.md")
	rejected := s.recordedRule("MEMORY.md")
	s.liveDays(21, loopOther)
	assert.Contains(t, s.hone("cycle"), "applies after 7 more days of use")
	s.hone("reject", ask[struct {
		ID string `json:"revert_proposal"`
	}](s, "verify", rejected.ID).ID)
	s.hone("verify", judged.ID, "--outcome", "inconclusive", "--evidence", "too few long replies to tell")
	s.liveDays(1, loopNpm.followed())
	assert.Equal(t, []string{"judged", "revert_withdrawn"}, s.loopCycle().did(measured))
	s.liveDays(30, loopOther)
	assert.Empty(t, s.loopCycle().Verification)
	assert.Empty(t, s.proposals())
}
