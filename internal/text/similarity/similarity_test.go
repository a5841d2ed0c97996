package similarity

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type relation string

const (
	same      relation = "same"
	opposite  relation = "opposite"
	different relation = "different"
)

var pairs = []struct {
	a, b string
	want relation
}{
	{"no, use pnpm here", "I told you to use pnpm instead of npm", same},
	{"no use pnpm", "Use `pnpm`, not `npm`.", same},
	{"stop adding emojis to commit messages", "no emoji in commits please", same},
	{"回答要简洁，不要啰嗦", "别啰嗦，回答简洁一点", same},
	{"请用中文回复", "以后都用中文回答", same},
	{"请用中文回复", "Reply in Chinese", same},
	{"don't skip the tests", "always run the tests", same},
	{"don't give verbose answers", "keep replies short", same},
	{"Всегда запускай тесты", "всегда запускай тесты!", same},
	{"ｕｓｅ ｐｎｐｍ", "use pnpm", same},

	{"use pnpm, not npm", "use npm, not pnpm", opposite},
	{"use pnpm", "never use pnpm", opposite},
	{"use pnpm", "install with yarn", opposite},
	{"use tabs for indentation", "use spaces for indentation", opposite},
	{"use 2 spaces", "use 4 spaces", opposite},
	{"always squash commits", "never squash commits", opposite},
	{"always write code", "never write code", opposite},
	{"enable the build cache", "disable the build cache", opposite},
	{"keep answers short", "give verbose answers", opposite},
	{"lint before building", "lint after building", opposite},
	{"lint before building", "build before linting", opposite},
	{"用中文回答", "用英文回答", opposite},
	{"提交信息要加表情", "提交信息不要加表情", opposite},
	{"используй кэш", "не используй кэш", opposite},

	{"use pnpm not npm", "use uv not pip", different},
	{"missing module requests", "missing module yaml", different},
	{"missing binary npm", "missing binary yarn", different},
	{"entry 17", "entry 18", different},
	{"lesson one", "lesson two", different},
	{"pick plan A today", "pick plan B today", different},
	{"worker 3 wrote entry 17", "worker 17 wrote entry 3", different},
	{"writer 1 entry 1", "writer 1 entry 2", different},
	{"use tabs for Makefiles", "use spaces for Python", different},
	{"never push to main", "run the tests before pushing to main", different},
	{"don't write comments in Chinese", "write comments in French for the billing module", different},
	{"run the tests before a commit", "delete the tests before a commit", different},
	{"use pnpm", "pnpm is slow", different},
	{"use git push --force-with-lease", "use git push --force", different},
	{"the nightly export job for large customer accounts times out on the orders table",
		"the nightly export job for large customer accounts times out on the invoices table", different},
	{"报销单发给小周", "报销单发给小王", different},
	{"", "", different},
	{"please do that", "please do that", different},
}

func TestRelations(t *testing.T) {
	for _, pair := range pairs {
		t.Run(pair.a+"/"+pair.b, func(t *testing.T) {
			a := Of(pair.a)
			b := Of(pair.b)
			assert.Equal(t, pair.want == same, Similarity(a, b) >= Same, "similarity %.2f", Similarity(a, b))
			assert.Equal(t, pair.want == opposite, Contradicts(a, b), "contradiction")
		})
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		passage, lesson string
		want            bool
	}{
		{"- Use pnpm, not npm.", "use pnpm here", true},
		{"This is a monorepo with six apps. Install with pnpm; npm breaks the links. CI runs nightly.", "Use pnpm, not npm.", true},
		{"- **Always** run the tests and the linter before committing.", "Run tests before you commit.", true},
		{"- When `npm install` fails, use `pnpm install`.", "When `npm install` fails, use `pnpm install`.", true},
		{"Be kind. Pin the compiler. Clear the cache after upgrades. Ask often.", "Pin the compiler. Clear the cache after upgrades.", true},
		{"回答要简洁。请用中文回复，代码除外。", "以后都用中文回答", true},
		{"Use npm, not pnpm.", "Use pnpm, not npm.", false},
		{"The pnpm store lives on the second disk.", "Use pnpm.", false},
		{"Tests live beside the source. Commit messages are lowercase.", "Run tests before committing.", false},
		{"Run the tests.", "Run the tests before committing.", false},
		{"The staging DB is on port 5432.", "The staging DB is on port 5433.", false},
		{"Run the tests before pushing to main.", "Never push to main.", false},
		{"anything", "", false},
	} {
		assert.Equal(t, c.want, Covers(Of(c.passage), Of(c.lesson)), "%q in %q", c.lesson, c.passage)
	}
}

func TestTerms(t *testing.T) {
	assert.Equal(t, []string{"--force", "commit", "emoji", "src/a.go"}, Of("No emojis in commits, or emoji in `src/a.go` --force.").Terms())
	assert.Equal(t, []string{"delet", "报销", "销单"}, Of("请删除报销单").Terms())
}

func TestPurposesAreTerms(t *testing.T) {
	assert.Subset(t, strings.Fields(families[1].purpose), Of("install dependencies, package manager, Python").Terms())
}

func FuzzCompare(f *testing.F) {
	for _, pair := range pairs {
		f.Add(pair.a, pair.b)
	}
	f.Add("'s -' \xff", "前前 not not - .")
	f.Fuzz(func(t *testing.T, x, y string) {
		a := Of(x)
		b := Of(y)
		score := Similarity(a, b)
		assert.True(t, score >= 0 && score <= 1)
		assert.InDelta(t, score, Similarity(b, a), 0)
		assert.Equal(t, Contradicts(a, b), Contradicts(b, a))
		assert.True(t, slices.IsSorted(a.Terms()))
		if Contradicts(a, b) {
			assert.Zero(t, score)
		}
		if score >= Same {
			assert.True(t, shareTerm(a.Terms(), b.Terms()))
		}
		if len(a.Terms()) > 0 {
			assert.InDelta(t, 1, Similarity(a, a), 0)
			assert.True(t, Covers(a, a))
		}
	})
}

func BenchmarkOf(b *testing.B) {
	for b.Loop() {
		Of("I told you to stop adding emojis to the commit messages in the billing service")
	}
}
