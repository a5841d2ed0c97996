package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

// ErrMissingObject means that the repository does not have an object.
var ErrMissingObject = errors.New("git object is missing")

// Hash is an object's full name in hexadecimal. The empty Hash stands for none.
type Hash string

// Short abbreviates the hash for people.
func (h Hash) Short() string { return string(h[:min(len(h), 10)]) }

func (h Hash) binary() plumbing.Hash { return plumbing.NewHash(string(h)) }

// BlobHash is the name that content has, or would have, as a blob.
func BlobHash(content []byte) Hash {
	return Hash(plumbing.ComputeHash(plumbing.BlobObject, content).String())
}

type rawObject struct {
	kind    plumbing.ObjectType
	content []byte
}

func (o rawObject) encoded() plumbing.EncodedObject {
	object := &plumbing.MemoryObject{}
	object.SetType(o.kind)
	_, _ = object.Write(o.content)
	return object
}

func (r *Repo) loosePath(hash Hash) string {
	return filepath.Join(r.CommonDir, "objects", string(hash[:2]), string(hash[2:]))
}

// recentObjects spares a command from inflating the same few commits and trees again and again.
type recentObjects map[Hash]rawObject

func (r *Repo) cacheObject(hash Hash, object rawObject) {
	const largest, most = 64 << 10, 32
	if r.recent == nil || len(r.recent) == most {
		r.recent = recentObjects{}
	}
	if len(object.content) <= largest {
		r.recent[hash] = object.clone()
	}
}

func (o rawObject) clone() rawObject { return rawObject{o.kind, append([]byte{}, o.content...)} }

func (r *Repo) read(hash Hash) (rawObject, error) {
	if object, found := r.recent[hash]; found {
		return object.clone(), nil
	}
	object, err := r.readStored(hash)
	if err == nil {
		r.cacheObject(hash, object)
	}
	return object, err
}

// readStored takes a loose object itself and leaves the rest to git: go-git loads
// every pack index to read one object, and cannot see some packs at all.
func (r *Repo) readStored(hash Hash) (rawObject, error) {
	if object, err := readLoose(r.loosePath(hash)); err == nil {
		return object, nil
	}
	if r.reader == nil {
		reader, err := startReader(r)
		if err != nil {
			return rawObject{}, err
		}
		r.reader = reader
	}
	object, err := r.reader.read(hash)
	if err != nil && !errors.Is(err, ErrMissingObject) {
		reader := r.reader
		r.Close()
		return object, gitFailure("cat-file", fmt.Errorf("read object %s: %w", hash, err), reader.stderr.String())
	}
	return object, err
}

func readLoose(path string) (rawObject, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return rawObject{}, err
	}
	reader, err := objfile.NewReader(bytes.NewReader(packed))
	if err != nil {
		return rawObject{}, err
	}
	defer reader.Close()
	kind, _, err := reader.Header()
	if err != nil {
		return rawObject{}, err
	}
	content, err := io.ReadAll(reader)
	return rawObject{kind, content}, err
}

// Blob returns a blob's content, which is never nil.
func (r *Repo) Blob(hash Hash) ([]byte, error) {
	object, err := r.read(hash)
	return object.content, err
}

// Has reports whether the repository holds an object.
func (r *Repo) Has(hash Hash) bool {
	_, err := r.readStored(hash)
	return err == nil
}
