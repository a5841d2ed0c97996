package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// syncTrial plays random offline work on three clones, and keeps its own account of what must come of it.
type syncTrial struct {
	random   *rand.Rand
	machines []*sandbox
	clock    time.Time
	logged   int
	// approved and dead hold ids of proposals; dead ones were rejected or reverted somewhere.
	approved, dead map[string]string
	preferences    map[string]string
}

var syncLessons = []string{syncPnpm, syncTabs, syncDeploy, "Write dates in ISO order.", "Quote shell variables that hold paths."}

func pickFrom[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// promote returns false if the clone has that rule already.
func (r *syncTrial) promote(s *sandbox) (id, lesson string, opened bool) {
	lesson = pickFrom(r.random, syncLessons)
	if strings.Contains(s.read("AGENTS.md"), lesson) {
		return "", "", false
	}
	r.logged++
	return s.propose(lesson).ID, lesson, true
}

func (r *syncTrial) act(s *sandbox) {
	r.clock = r.clock.Add(time.Minute)
	s.now = r.clock
	switch r.random.IntN(10) {
	case 0:
		r.logged++
		s.logNpmFailure(fmt.Sprint("session", r.logged))
	case 1:
		r.promote(s)
	case 2, 3, 4:
		if id, lesson, opened := r.promote(s); opened {
			r.approved[s.approve(id).ID] = lesson
		}
	case 5:
		if id, lesson, opened := r.promote(s); opened {
			s.hone("reject", id)
			r.dead[id] = lesson
		}
	case 6:
		active := slices.DeleteFunc(s.changes(), func(c changeRow) bool { return c.Status != "active" || c.Kind != "promotion" })
		if len(active) > 0 {
			id := pickFrom(r.random, active).ID
			s.hone("revert", id, "--yes")
			r.dead[id] = r.approved[id]
		}
	case 7, 8:
		key := pickFrom(r.random, []string{"editor", "shell"})
		value := fmt.Sprint("v", r.clock.Format("1504"))
		s.hone("pref", "set", key, value)
		r.preferences[key] = value
	case 9:
		s.sync()
	}
}

func (r *syncTrial) check(t *testing.T) {
	for _, s := range r.machines {
		s.now = r.clock
	}
	s := r.machines[0]
	state := s.sharedState()
	for _, other := range r.machines[1:] {
		for part, got := range other.sharedState() {
			require.Equal(t, state[part], got, part)
		}
	}
	assert.Len(t, s.entries(), r.logged)
	assert.Empty(t, s.git("status", "--porcelain"))
	assert.Empty(t, s.exec("", "git", "grep", "-E", "^(<{7}|={7}|>{7})").stdout)
	rules := s.read("AGENTS.md")
	for id := range r.dead {
		assert.NotContains(t, rules, "<!-- hone:"+id+" -->\n- ", "a rejected or reverted rule came back")
	}
	for _, lesson := range syncLessons {
		assert.LessOrEqual(t, strings.Count(rules, lesson), 1, rules)
	}
	for _, lesson := range r.approved {
		if !slices.Contains(slices.Collect(maps.Values(r.dead)), lesson) {
			assert.Contains(t, rules, lesson, "a rule that nobody objected to was lost")
		}
	}
	var want []string
	for _, key := range slices.Sorted(maps.Keys(r.preferences)) {
		want = append(want, key+"="+r.preferences[key])
	}
	assert.Equal(t, want, s.preferenceLines())
	for _, s := range r.machines {
		report := s.sync()
		assert.Zero(t, report.Received.Events+report.Received.Commits+report.Sent.Events+report.Sent.Commits, "syncing never comes to rest")
	}
}

func TestSyncConvergesWhateverTheOrder(t *testing.T) {
	t.Parallel()
	seeds := 1
	rounds := 2
	actions := 14
	if *soak {
		seeds = 30
		rounds = 3
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			a, b, hub := syncPair(t)
			r := &syncTrial{
				random: rand.New(rand.NewPCG(uint64(seed), 8)), machines: []*sandbox{a, b, a.stockClone(hub)}, clock: a.now,
				approved: map[string]string{}, dead: map[string]string{}, preferences: map[string]string{},
			}
			for range rounds {
				for range actions {
					r.act(pickFrom(r.random, r.machines))
				}
				r.random.Shuffle(len(r.machines), func(i, j int) {
					r.machines[i], r.machines[j] = r.machines[j], r.machines[i]
				})
				for _, s := range r.machines[:1+r.random.IntN(len(r.machines))] {
					s.now = r.clock
					s.sync()
				}
			}
			require.NotEmpty(t, r.approved)
			syncLevel(r.machines...)
			r.check(t)
		})
	}
}
