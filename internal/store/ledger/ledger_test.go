package ledger

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
	"hone/internal/model/entry"
	"hone/internal/model/event"
	"hone/internal/store/gitrepo"
)

const firstSegment = "one-00000/00.jsonl"

type fixture struct {
	*testenv.Folder
	*Ledger
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	folder := testenv.NewRepo(t)
	repo, err := gitrepo.Discover(folder.Dir)
	require.NoError(t, err)
	unlock, err := repo.Lock()
	require.NoError(t, err)
	t.Cleanup(unlock)
	t.Cleanup(repo.Close)
	f := fixture{folder, &Ledger{Repo: repo, Branch: "hone/ledger"}, t}
	require.NoError(t, f.Create(".", testenv.Now))
	return f
}

// about returns an event that the tests know by its subject.
func about(subject string) event.Event {
	e := event.New(event.ChangePinned, subject, entry.FromUser, nil)
	e.ID = event.SourceID(subject)
	e.Counter = 1
	e.At = testenv.Now
	return e
}

func line(subject string) string { return string(about(subject).Line()) }

func (f fixture) append(clone, subject string) gitrepo.Hash {
	f.t.Helper()
	commit, err := f.Append(clone, []event.Event{about(subject)}, testenv.Now, "Test")
	require.NoError(f.t, err)
	return commit
}

// overwrite commits a file to the ledger, as a person or another release might.
func (f fixture) overwrite(path, content string) {
	f.t.Helper()
	batch := f.Repo.NewBatch()
	tip := f.tips()[f.Ref()]
	files := map[string]gitrepo.File{path: blob(batch, []byte(content))}
	_, err := f.commit(batch, gitrepo.Move{Ref: f.Ref(), From: tip}, tip, files, testenv.Now, "Edit")
	require.NoError(f.t, err)
}

func (f fixture) tips() Tips {
	f.t.Helper()
	tips, err := f.Tips()
	require.NoError(f.t, err)
	return tips
}

func (f fixture) read(from, to Tips) (subjects []string, damaged []Damage, err error) {
	err = f.Ledger.Read(from, to, func(events []event.Event, damage []Damage) error {
		for _, e := range events {
			subjects = append(subjects, e.Subject)
		}
		damaged = append(damaged, damage...)
		return nil
	})
	return subjects, damaged, err
}

func TestReadingWhatASegmentGained(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []string
		damagedLine   int
		err           error
	}{
		{name: "a new line", content: line("a") + line("b"), want: []string{"b"}},
		{name: "a damaged line is skipped", content: line("a") + "{oops\n" + line("b"), want: []string{"b"}, damagedLine: 2},
		{name: "a line was changed", content: line("b"), err: ErrRewritten},
		{name: "a line was lost", content: "", err: ErrRewritten},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			f.append("one", "a")
			before := f.tips()
			f.overwrite(firstSegment, c.content)
			subjects, damage, err := f.read(before, f.tips())
			require.ErrorIs(t, err, c.err)
			assert.Equal(t, c.want, subjects)
			if c.damagedLine == 0 {
				assert.Empty(t, damage)
			} else if assert.Len(t, damage, 1) {
				assert.Equal(t, c.damagedLine, damage[0].Line)
			}
		})
	}
}

func TestWhichSegmentAnEventGoesTo(t *testing.T) {
	full := strings.Repeat("\n", segmentBytes)
	for _, c := range []struct{ name, last, content, want string }{
		{"there is room", firstSegment, line("a"), firstSegment},
		{"the last is full", firstSegment, full, "one-00000/01.jsonl"},
		{"the last ends in half a line", firstSegment, `{"id":`, "one-00000/01.jsonl"},
		{"the folder is full", "one-00000/99.jsonl", full, "one-00001/00.jsonl"},
		{"the last is another clone's", "two-00000/07.jsonl", line("a"), firstSegment},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			f.overwrite(c.last, c.content)
			commit := f.append("one", "b")
			assert.Equal(t, c.want, f.Git("show", "--format=", "--name-only", string(commit)))
		})
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	f := newFixture(t)
	f.overwrite(manifestFile, `{"format":999}`)
	_, _, err := f.read(nil, f.tips())
	assert.ErrorContains(t, err, "999")
}

func TestUnionKeepsEveryEventAndComesToAnEnd(t *testing.T) {
	for name, otherClone := range map[string]string{"two clones": "two", "a copied folder with the same clone id": "one"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			base := f.append("one", "shared")
			ours := f.append("one", "ours")
			f.Git("update-ref", f.Ref(), string(base))
			theirs := f.append(otherClone, "theirs")

			union, err := f.Union(ours, theirs, testenv.Now)
			require.NoError(t, err)
			subjects, _, err := f.read(nil, Tips{f.Ref(): union})
			require.NoError(t, err)
			assert.ElementsMatch(t, []string{"shared", "ours", "theirs"}, subjects)

			again, err := f.Union(theirs, union, testenv.Now)
			require.NoError(t, err)
			assert.Equal(t, union, again, "the other side takes the union as it is")
		})
	}
}

func TestAPurgeLeavesNoRefToTheOldHistory(t *testing.T) {
	f := newFixture(t)
	base := f.append("one", "private")
	f.Git("update-ref", "refs/remotes/origin/hone/ledger", string(f.append("two", "only on the remote")))
	f.Git("update-ref", f.Ref(), string(base))
	f.Git("pack-refs", "--all")

	purge := Purge{Event: about("private").ID, Entry: "LRN-1"}
	require.NoError(t, f.Rewrite(purge, func(e event.Event, line []byte) []byte {
		if e.ID == purge.Event {
			return nil
		}
		return line
	}, testenv.Now))

	subjects, _, err := f.read(nil, f.tips())
	require.NoError(t, err)
	assert.Equal(t, []string{"only on the remote"}, subjects)
	assert.NotContains(t, f.Git("log", "--all", "--reflog", "--patch"), "private")
	purges, err := f.Purges(f.tips()[f.Ref()])
	require.NoError(t, err)
	assert.Len(t, purges, 1, "other clones need the mark to repeat the purge")
}
