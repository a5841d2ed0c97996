package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDryRunEndsAsTheRealRun(t *testing.T) {
	t.Parallel()
	const long = "Always run the database migrations before starting the integration tests in this repo."
	const other = "Never put emoji in commit messages or in pull request titles for this team."
	for name, c := range map[string]struct {
		code    int
		prepare func(*sandbox) (ids []string)
	}{
		"the second is over budget": {3, func(s *sandbox) []string {
			s.hone("config", "set", "budget.block", "260")
			return []string{s.propose(long).ID, s.propose(other).ID}
		}},
		"a revert makes room": {0, func(s *sandbox) []string {
			old := s.addRule(long)
			next := s.propose(other)
			s.hone("config", "set", "budget.block", "200")
			return []string{ask[struct{ ID string }](s, "revert", old.ID).ID, next.ID}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newWorkspace(t)
			args := append([]string{"approve"}, c.prepare(s)...)
			dry := s.try(append(args, "--dry-run")...)
			actual := s.try(args...)
			assert.Equal(t, c.code, actual.code, actual)
			assert.Equal(t, actual.code, dry.code, dry)
			assert.Equal(t, actual.stderr, dry.stderr)
		})
	}
}
