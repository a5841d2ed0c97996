package gitrepo

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/dev/testenv"
)

const topic = Heads + "hone/topic"

// fixture is a locked repository with two commits on main, and the branch topic at the first.
type fixture struct {
	*testenv.Folder
	repo          *Repo
	first, second Hash
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	f := fixture{Folder: testenv.NewRepo(t)}
	f.first = Hash(f.Commit("a.md", "one\n"))
	f.second = Hash(f.Commit("docs/b.md", "two\n"))
	f.Git("update-ref", topic, string(f.first))
	var err error
	f.repo, err = Discover(f.Dir)
	require.NoError(t, err)
	f.repo.Wait = 20 * time.Millisecond
	unlock, err := f.repo.Lock()
	require.NoError(t, err)
	t.Cleanup(unlock)
	t.Cleanup(f.repo.Close)
	return f
}

func TestARefMovesAndIsDeletedHoweverGitStoresIt(t *testing.T) {
	for name, arrange := range map[string]func(fixture){
		"loose":  func(fixture) {},
		"packed": func(f fixture) { f.Git("pack-refs", "--all") },
		"symbolic": func(f fixture) {
			f.Git("branch", "real", string(f.first))
			f.Git("symbolic-ref", topic, Heads+"real")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			arrange(f)
			tip, err := f.repo.Ref(topic)
			require.NoError(t, err)
			assert.Equal(t, f.first, tip)

			assert.ErrorIs(t, f.repo.MoveRef(Move{Ref: topic, From: f.second, To: f.second}), ErrRefMoved, "from the wrong commit")
			assert.ErrorIs(t, f.repo.MoveRef(Move{Ref: topic, To: f.second}), ErrRefMoved, "creating one that exists")
			require.NoError(t, f.repo.MoveRef(Move{Ref: topic, From: f.first, To: f.second}))
			assert.Equal(t, string(f.second), f.Git("rev-parse", topic))

			assert.ErrorIs(t, f.repo.DeleteRef(topic, f.first), ErrRefMoved, "deleting one that has moved")
			require.NoError(t, f.repo.DeleteRef(topic, f.second))
			assert.Empty(t, f.Git("for-each-ref", topic), "no packed copy may come back")
			if name == "symbolic" {
				assert.Equal(t, string(f.second), f.Git("rev-parse", "real"), "the branch that it named moved, and stays")
			}
		})
	}
}

func TestUpdateRefsDoesAllOrNothingAndStartsNoReflog(t *testing.T) {
	f := newFixture(t)
	create := Move{Ref: Heads + "new", To: f.second}
	require.ErrorIs(t, f.repo.UpdateRefs([]Move{create, {Ref: topic, From: f.second}}), ErrRefMoved)
	assert.Empty(t, f.Git("for-each-ref", create.Ref))

	require.NoError(t, f.repo.UpdateRefs([]Move{create, {Ref: topic, From: f.first}}))
	assert.Equal(t, "main\nnew", f.Git("branch", "--format=%(refname:short)"))
	assert.NoFileExists(t, f.Path(".git/logs/"+create.Ref), "a reflog would keep purged commits")
}

func TestADamagedRefIsAnErrorAndNotAMissingBranch(t *testing.T) {
	f := newFixture(t)
	f.Write(".git/"+topic, "")
	_, err := f.repo.Ref(topic)
	assert.ErrorContains(t, err, "damaged")
}

func TestAnotherProgramsLockIsNamedAndLeft(t *testing.T) {
	f := newFixture(t)
	lock := ".git/" + topic + ".lock"
	f.Write(lock, "")
	assert.ErrorContains(t, f.repo.MoveRef(Move{Ref: topic, From: f.first, To: f.second}), "topic.lock")
	assert.ErrorContains(t, f.repo.DeleteRef(topic, f.first), "topic.lock")

	staging, err := f.repo.LockStaging()
	require.NoError(t, err)
	defer staging.Release()
	foreign := f.repo.ForeignLocks()
	assert.Contains(t, foreign, f.Path(lock))
	assert.Len(t, foreign, 1, "hone's own index.lock is not foreign")
}

func TestTheNextWriterRemovesOnlyHonesOwnLocks(t *testing.T) {
	f := newFixture(t)
	f.Write(".git/HEAD.lock", "")
	staging, err := f.repo.LockStaging()
	require.NoError(t, err)
	defer staging.Release()
	require.NoError(t, f.repo.clearScratch())
	assert.NoFileExists(t, f.Path(".git/index.lock"))
	assert.FileExists(t, f.Path(".git/HEAD.lock"))
}

func TestNothingIsWrittenWithoutTheLock(t *testing.T) {
	f := newFixture(t)
	other, err := Discover(f.Dir)
	require.NoError(t, err)
	_, stagingErr := other.LockStaging()
	for write, err := range map[string]error{
		"MoveRef":     other.MoveRef(Move{Ref: topic, From: f.first, To: f.second}),
		"DeleteRef":   other.DeleteRef(topic, f.first),
		"Flush":       other.NewBatch().Flush(),
		"Replace":     other.Replace(f.Path("a.md"), nil, 0o666),
		"LockStaging": stagingErr,
	} {
		assert.ErrorIs(t, err, ErrNotLocked, write)
	}
	other.Wait = time.Millisecond
	_, err = other.Lock()
	assert.ErrorContains(t, err, "another hone process")
}
