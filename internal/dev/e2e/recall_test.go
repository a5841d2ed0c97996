package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recalled struct {
	Text, Kind, ID, Path, Date, Withdrawn, Note string
	Score                                       float64
	Line                                        int
}

const recallIndexFile = ".git/hone/index/ledger.search.sqlite"

func (s *sandbox) recall(args ...string) []recalled {
	s.t.Helper()
	return ask[[]recalled](s, append([]string{"recall"}, args...)...)
}

// recallSources returns each result's id, or else its path and line.
func (s *sandbox) recallSources(args ...string) (sources []string) {
	s.t.Helper()
	for _, r := range s.recall(args...) {
		if r.ID == "" {
			r.ID = fmt.Sprintf("%s:%d", r.Path, r.Line)
		}
		sources = append(sources, r.ID)
	}
	return sources
}

func (s *sandbox) assertNotIndexed(text string) {
	s.t.Helper()
	require.NoError(s.t, filepath.WalkDir(s.path(".git/hone/index"), func(path string, item fs.DirEntry, err error) error {
		if err == nil && !item.IsDir() {
			assert.Zero(s.t, strings.Count(strings.ToLower(s.read(path)), strings.ToLower(text)), "%s holds %s", path, text)
		}
		return err
	}))
}

func TestRecallFindsWordsNamesAndScripts(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("memory/parts.md", "The src folder, a lib, some ts.\nAn atomic write of json.\nA scope for one pkg.\nIn 2026 we had 4 or 10.\n")
	s.write("memory/notes/names", "# Names\n\nEdit src/lib/i18n.ts:42 first.\nCall atomic_write_json.\nAdd @scope/pkg.\nShipped v2026.4.10.\n")
	s.write("memory/中文.md", "标题\r\n今天的天气预报不准\r\n東京タワーへ行く\r\n오늘 날씨가 좋다\r\n")
	s.write("memory/wide.txt", "\xff\xfeo\x00k\x00\n\x00k\x00i\x00w\x00i\x00\n\x00")
	s.write("memory/2026-01-05.md", "10%\r50%\r100%\nThe café deployments broke PostgreSQL.\n")
	s.write("skills/release/SKILL.md", "---\nname: release\n---\nTag, then publish.\n")

	for query, want := range map[string]string{
		"src/lib/i18n.ts": "memory/notes/names:3", "i18n": "memory/notes/names:3", "atomic_write_json": "memory/notes/names:4",
		"@scope/pkg": "memory/notes/names:5", "2026.4.10": "memory/notes/names:6",
		"天气": "memory/中文.md:2", "東京": "memory/中文.md:3", "날씨": "memory/中文.md:4", "准": "memory/中文.md:2",
		"kiwi": "memory/wide.txt:2", "deploying": "memory/2026-01-05.md:2", "CAFE": "memory/2026-01-05.md:2", "breaks": "memory/2026-01-05.md:2",
		"postgres": "memory/2026-01-05.md:2", "what happened on 5 January 2026": "memory/2026-01-05.md:1",
		"publishing": "skills/release/SKILL.md:4", "careful": "AGENTS.md:3",
	} {
		if found := s.recallSources(query); assert.NotEmpty(t, found, query) {
			assert.Equal(t, want, found[0], query)
		}
	}
	for _, query := range []string{`"`, `x AND (`, `NEAR(`, `*`, ``, `'; --`, "\xff", `zzz:*^`} {
		assert.Equal(t, "[]\n", s.hone("recall", "--json", "--", query), query)
	}
	assert.Contains(t, s.hone("recall", "deploy", "--explain"), "= document ")
	s.fails(2, "recall", "x", "--kind", "poem")
	s.fails(2, "recall", "x", "--limit", "0")
}

func TestRecallFilters(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	old := ask[logged](s, "log", "error", "pnpm ran out of memory", "--area", "infra", "--project", "shop", "--at", "2026-01-10T23:00:00Z").ID
	recent := ask[logged](s, "log", "insight", "pnpm links packages", "--area", "build", "--project", "blog").ID
	s.write("memory/2026-02-01.md", "Moved to pnpm.\n")
	rule := s.addRule("Never mix lockfiles.").ID

	assert.Equal(t, []string{old}, s.recallSources("pnpm", "--kind", "error"))
	assert.ElementsMatch(t, []string{old, recent}, s.recallSources("pnpm", "--kind", "entry"))
	assert.Equal(t, []string{recent}, s.recallSources("pnpm", "--area", "Build"))
	assert.Equal(t, []string{old}, s.recallSources("pnpm", "--project", "shop"))
	assert.Equal(t, []string{old}, s.recallSources("pnpm", "--until", "2026-01-10"))
	assert.Equal(t, []string{"memory/2026-02-01.md:1"}, s.recallSources("pnpm", "--since", "2026-01-11", "--until", "2026-02-28"))
	assert.Equal(t, old, s.recallSources(old)[0])

	found := s.recall("lockfile", "--kind", "rule", "--until", "2026-03-02")
	require.Len(t, found, 1)
	assert.Equal(t, []string{rule, "2026-03-02"}, []string{found[0].ID, found[0].Date})
	assert.Equal(t, "- Never mix lockfiles.", strings.Split(s.read(found[0].Path), "\n")[found[0].Line-1])
}

func TestRecallPutsRepeatsAfterOtherLessons(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	lines := strings.Repeat(`{"type":"log","kind":"error","text":"pnpm timed out","session":"s%d"}`+"\n", 100)
	for i := range 100 {
		lines = strings.Replace(lines, "%d", fmt.Sprint(i), 1)
	}
	require.Zero(t, s.exec(lines, binary, "ingest", "-").code)
	other := ask[logged](s, "log", "learning", "Use pnpm for all of the workspace packages").ID
	assert.Contains(t, s.recallSources("pnpm", "--limit", "2"), other)
}

func TestRecallLeavesOutWhatNoLongerHolds(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("forget", ask[logged](s, "log", "learning", "quince is forgotten").ID)
	s.write("USER.md", "<!-- observed: 2026-01-01 | status: superseded -->\n- Serve quince tea\n  with milk.\n"+
		"<!-- observed: 2026-02-01 | status: active -->\n- Serve coffee.\n")
	id := ask[logged](s, "log", "learning", "about fruit").ID
	rule := s.approve(ask[proposal](s, "promote", id, "--text", "Peel the quince first.", "--target", "AGENTS.md").ID)
	doubted := ask[logged](s, "log", "learning", "quince ripens in spring").ID
	assert.ElementsMatch(t, []string{rule.ID, doubted}, s.recallSources("quince"))

	s.git("revert", "--no-edit", rule.Commit)
	s.hone("claim", doubted, "--rate", "slow")
	s.hone("claim", doubted, "--validation", "contradicted", "--evidence", "it ripens in autumn")
	assert.Empty(t, s.recall("quince milk"))
	assert.Equal(t, []string{"USER.md:5"}, s.recallSources("serve", "--kind", "preference"))
	assert.Contains(t, s.recall("fruit")[0].Note, "reverted")

	var marks []string
	for _, r := range s.recall("quince", "--all") {
		marks = append(marks, r.Withdrawn)
	}
	assert.ElementsMatch(t, []string{"forgotten", "superseded", "reverted", "contradicted"}, marks)
	assert.Contains(t, s.hone("recall", "quince", "--all"), "[REVERTED]")
}

func TestRecallNoticesAnEditThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	written := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	put := func(word string) {
		s.write("memory/a.md", word+"\n")
		require.NoError(t, os.Chtimes(s.path("memory/a.md"), written, written))
	}
	put("apple")
	assert.Len(t, s.recall("apple"), 1)
	put("melon")
	time.Sleep(2100 * time.Millisecond) // From here on the file's timestamps are trusted.
	assert.Len(t, s.recall("melon"), 1)
	put("lemon")
	assert.Empty(t, s.recall("apple melon"))
	require.NoError(t, os.Rename(s.path("memory/a.md"), s.path("memory/b.md")))
	assert.Equal(t, []string{"memory/b.md:1"}, s.recallSources("lemon"))
}

func TestRecallReportsFilesThatItSkips(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write("../outside.md", "walrus\n")
	s.write("docs/inside.md", "walrus\n")
	s.write("memory/picture.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\x01 walrus \x02\x03")
	s.write("memory/huge.log", strings.Repeat("walrus\n", 1<<20))
	for name, target := range map[string]string{"out.md": "../../outside.md", "in.md": "../docs/inside.md", "loop": ".", "gone": "nowhere"} {
		require.NoError(t, os.Symlink(target, s.path("memory/"+name)))
	}
	assert.Equal(t, []string{"memory/in.md:1"}, s.recallSources("walrus"))
	warnings := s.try("recall", "walrus").stderr
	for _, want := range []string{"picture.png is not searched: it is binary", "huge.log is not searched: it is over", "out.md is not searched: it links outside", "broken link"} {
		assert.Contains(t, warnings, want)
	}
}

func TestRecallKeepsSecretsOutOfItsIndex(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	token := "Zq8" + strings.Repeat("x7Kp2Vb9Rt4", 3)
	keyLine := strings.Repeat("MIIEvQ8ADANBgkq7", 4)
	block := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat(keyLine+"\n", 3) + "-----END " + "PRIVATE KEY-----\n"
	s.write("memory/keys.md", "deploy with ghp_"+token+"\n"+block+"first marker\n"+block+"second landmark\nticket acme-4711x\n")
	s.hone("log", "learning", "a note that stays")
	purged := ask[logged](s, "log", "learning", "the door opens to swordfish").ID

	assert.NotContains(t, s.recall("deploy")[0].Text, token)
	assert.Equal(t, []string{"memory/keys.md:7"}, s.recallSources("marker"))
	assert.Equal(t, []string{"memory/keys.md:13"}, s.recallSources("landmark"))
	s.assertNotIndexed(token)
	s.assertNotIndexed(keyLine)

	s.hone("config", "set", "secrets.patterns", `acme-\w+`)
	assert.NotContains(t, s.recall("ticket")[0].Text, "4711x")
	s.assertNotIndexed("4711x")

	s.hone("forget", purged, "--purge")
	s.assertNotIndexed("swordfish")
	assert.Empty(t, s.recall("swordfish", "--all"))
}

func TestRecallAnswersTheSameWithoutItsIndex(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	answers := func() string {
		return s.hone("recall", "cache build", "--json", "--explain", "--all", "--limit", "50") + s.hone("context", "--topic", "cache")
	}
	for i := range 4 {
		id := ask[logged](s, "log", "learning", "clear the build cache", "--session", fmt.Sprint(i)).ID
		s.write(fmt.Sprintf("memory/%c.md", 'z'-i), "the cache was stale\n")
		s.write("memory/today.md", strings.Repeat("build again\n", i+1))
		answers()
		s.hone([][]string{{"edit", id, "--text", "warm the cache"}, {"forget", id}, {"resolve", id}, {"show", id}}[i]...)
	}
	require.NoError(t, os.Remove(s.path("memory/y.md")))
	want := answers()
	sound := s.read(recallIndexFile)

	for name, damaged := range map[string]string{
		"garbage": strings.Repeat("garbage ", 1000), "cut short": sound[:len(sound)/2], "empty": "",
		"changed text": string(bytes.ReplaceAll([]byte(sound), []byte("was stale"), []byte("was fresh"))),
	} {
		s.write(recallIndexFile, damaged)
		assert.Equal(t, want, answers(), name)
	}
	require.NoError(t, os.RemoveAll(s.path(".git/hone/index")))
	assert.Equal(t, want, answers(), "deleted")

	// A folder in its place stops even root from writing it.
	require.NoError(t, os.Remove(s.path(recallIndexFile)))
	s.write(recallIndexFile+"/keep", "")
	assert.Equal(t, want, answers(), "not writable")
}

func TestRecallFollowsEditsAmongManyDocuments(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	// Each superseded bullet is a document, and these fill more than one of the index's blocks.
	bullets := func(count int) string { return strings.Repeat("- An old plan <!-- status: superseded -->\n", count) }
	s.write("memory/a.md", bullets(9000))
	s.write("memory/z.md", "The kiwi plan.\n")
	assert.Equal(t, []string{"memory/z.md:1"}, s.recallSources("plan"))

	s.write("memory/a.md", bullets(3))
	s.write("memory/z.md", "\nThe kiwi plan, once more.\n")
	s.write("memory/m.md", "A mango plan.\n")
	kept := s.hone("recall", "kiwi plan", "--all", "--explain", "--json")
	assert.Len(t, s.recall("plan", "--all"), 5)
	require.NoError(t, os.Remove(s.path(recallIndexFile)))
	assert.Equal(t, s.hone("recall", "kiwi plan", "--all", "--explain", "--json"), kept)
}

func TestRecallRunsBesideOtherCommands(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "learning", "an otter")
	assert.Len(t, s.recall("otter", "--dry-run"), 1)
	assert.NoFileExists(t, s.path(recallIndexFile))

	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			word := fmt.Sprint("beaver", i)
			assert.Zero(t, s.try("log", "learning", word).code)
			found := s.try("recall", word)
			assert.Contains(t, found.stdout, word, found.stderr)
		})
	}
	group.Wait()
	assert.Len(t, s.recall("otter beaver0 beaver7"), 3)
}
