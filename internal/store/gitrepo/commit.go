package gitrepo

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Person is a commit's author.
type Person struct{ Name, Email string }

// Hone signs the commits that no person with a git identity made.
var Hone = Person{"hone", "hone@localhost"}

func (p Person) String() string { return p.Name + " <" + p.Email + ">" }

// Commit is what hone needs to know of a git commit.
type Commit struct {
	Hash    Hash
	Parents []Hash
	Author  Person
	When    time.Time // when it was committed
	Message string
}

// Subject is the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Parent is the first parent, or none.
func (c Commit) Parent() Hash {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Identity returns the user's git identity, and false if git has no name for them.
func (r *Repo) Identity() (Person, bool) {
	settings := sync.OnceValue(func() map[string]string { return r.settingsLike(`^user\.(name|email)$`) })
	clean := func(variable, key string) string {
		value := os.Getenv(variable)
		if value == "" {
			value = settings()[key]
		}
		return strings.Join(strings.Fields(strings.NewReplacer("<", "", ">", "").Replace(value)), " ")
	}
	name := clean("GIT_AUTHOR_NAME", "user.name")
	if name == "" {
		return Hone, false
	}
	return Person{name, cmp.Or(clean("GIT_AUTHOR_EMAIL", "user.email"), Hone.Email)}, true
}

func (read objectSource) commit(hash Hash) (*object.Commit, error) {
	raw, err := read(hash)
	if err != nil {
		return nil, err
	}
	var commit object.Commit
	if err := commit.Decode(raw.encoded()); err != nil {
		return nil, fmt.Errorf("read commit %s: %w", hash, err)
	}
	return &commit, nil
}

func (read objectSource) treeOf(hash Hash) (Hash, error) {
	if hash == "" {
		return "", nil
	}
	commit, err := read.commit(hash)
	if err != nil {
		return "", err
	}
	return Hash(commit.TreeHash.String()), nil
}

// ReadCommit reads one commit.
func (r *Repo) ReadCommit(hash Hash) (Commit, error) {
	decoded, err := objectSource(r.read).commit(hash)
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{
		Hash: hash, Author: Person{decoded.Author.Name, decoded.Author.Email},
		When: decoded.Committer.When, Message: decoded.Message,
	}
	for _, parent := range decoded.ParentHashes {
		commit.Parents = append(commit.Parents, Hash(parent.String()))
	}
	return commit, nil
}

// AddCommit adds a child of parent (which may be none) that differs from it by files.
func (b *Batch) AddCommit(parent Hash, files map[string]File, author Person, when time.Time, message string) (Hash, error) {
	return b.AddMerge(parent, "", files, author, when, message)
}

// AddMerge is AddCommit with a second parent, which may be none.
func (b *Batch) AddMerge(parent, other Hash, files map[string]File, author Person, when time.Time, message string) (Hash, error) {
	tree, err := objectSource(b.read).treeOf(parent)
	if err != nil {
		return "", err
	}
	if tree, err = b.withFiles(tree, files); err != nil {
		return "", err
	}
	if tree == "" {
		tree = b.add(rawObject{kind: plumbing.TreeObject})
	}
	signature := object.Signature{Name: author.Name, Email: author.Email, When: when}
	commit := &object.Commit{Author: signature, Committer: signature, Message: message, TreeHash: tree.binary()}
	for _, hash := range []Hash{parent, other} {
		if hash != "" {
			commit.ParentHashes = append(commit.ParentHashes, hash.binary())
		}
	}
	return b.encode(commit)
}
