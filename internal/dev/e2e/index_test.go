package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The index keeps answers and mends them piece by piece. None may differ from what a fresh one gives.
func TestAKeptIndexAnswersLikeAFreshOne(t *testing.T) {
	t.Parallel()
	seeds := 4
	if *soak {
		seeds = 40
	}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			life := &randomLife{sandbox: newWorkspace(t), Rand: rand.New(rand.NewPCG(seed, 7))}
			for range 4 {
				for range 9 {
					life.step()
					life.hone([]string{"status", "context", "verify"}[life.IntN(3)])
				}
				kept := life.answers()
				index := life.path(".git/hone/index")
				aside := life.path("../index")
				require.NoError(t, os.Rename(index, aside))
				require.Equal(t, life.answers(), kept, "after %q", life.done)
				require.NoError(t, os.RemoveAll(index))
				require.NoError(t, os.Rename(aside, index))
			}
		})
	}
}

type randomLife struct {
	*sandbox
	*rand.Rand
	done [][]string
}

func (l *randomLife) answers() (all string) {
	for _, question := range [][]string{
		{"status"}, {"patterns", "--all"}, {"context", "--budget", "99999"}, {"check", "npm install && python3 app.py"}, {"verify"},
	} {
		all += l.hone(append(question, "--json")...)
	}
	// The report's other parts count what a step had to look at, which is more in a fresh index.
	report := ask[map[string]json.RawMessage](l.sandbox, "cycle", "--dry-run")
	return fmt.Sprintf("%s%s\n%s\n%s\n%s\n%s", all, report["proposed"], report["skipped"], report["verification"], report["aged"], report["blind_spots"])
}

// attempt runs a command that may well be refused.
func (l *randomLife) attempt(args ...string) {
	l.done = append(l.done, args)
	r := l.try(args...)
	require.Contains(l.t, []int{0, 3}, r.code, "%q: %s", args, r)
}

// anyOf runs a command on one of the things that another lists.
func (l *randomLife) anyOf(listing, command string, flags ...string) {
	if rows := ask[[]struct{ ID string }](l.sandbox, listing); len(rows) > 0 {
		l.attempt(append([]string{command, rows[l.IntN(len(rows))].ID}, flags...)...)
	}
}

func (l *randomLife) step() {
	switch l.IntN(14) {
	case 0:
		l.anyOf("list", "edit", "--fix", "Use pnpm, not npm.")
	case 1:
		l.anyOf("list", "edit", "--pattern-key", fmt.Sprint("key.", l.IntN(2)))
	case 2:
		l.anyOf("list", "forget")
	case 3:
		l.anyOf("proposals", "reject")
	case 4:
		l.anyOf("changes", "revert", "--yes")
	case 5:
		l.passDays([]int{1, 8, 31, -3}[l.IntN(4)])
		l.done = append(l.done, []string{l.now.String()})
	case 6:
		l.write("SOUL.md", []string{"# Soul\n", "- Never put emoji in commit messages.\n"}[l.IntN(2)])
	case 7, 8, 9:
		l.attempt("cycle")
		l.anyOf("proposals", "approve")
	default:
		l.work()
	}
}

// work adds activity that is often dated before some that is there already.
func (l *randomLife) work() {
	lines := ""
	for range 8 {
		what := []string{
			`"type":"log","kind":"error","text":"npm failed","command":"npm install","output":"npm error code EUNSUPPORTEDPROTOCOL","fix":"pnpm install"`,
			`"type":"run","command":"npm install","exit":1,"output":"npm error code EUNSUPPORTEDPROTOCOL"`,
			`"type":"run","command":"python3 app.py","exit":1,"output":"ModuleNotFoundError: No module named 'yaml'"`,
			`"type":"run","command":"pnpm install","exit":0`,
			`"type":"log","kind":"correction","text":"Never put emoji in commit messages."`,
			`"type":"log","kind":"correction","text":"stop adding emojis to commit messages"`,
			`"type":"reset"`,
		}[l.IntN(7)]
		at := l.now.Add(-time.Duration(l.IntN(20*60)) * time.Minute)
		lines += fmt.Sprintf(`{%s,"session":"s%d","at":%q}`+"\n", what, l.IntN(2), at.Format(time.RFC3339))
	}
	l.done = append(l.done, []string{"ingest"})
	r := l.exec(lines, binary, "ingest", "-")
	require.Zero(l.t, r.code, r.String())
}
