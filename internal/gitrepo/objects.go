package gitrepo

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"hone/internal/durable"
	"hone/internal/fspath"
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

func (r *Repo) remember(hash Hash, object rawObject) {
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
		r.remember(hash, object)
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

type objectReader struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	stderr bytes.Buffer
}

func startReader(r *Repo) (*objectReader, error) {
	reader := &objectReader{cmd: r.command(call{args: []string{"cat-file", "--batch"}})}
	reader.cmd.Stderr = &reader.stderr
	input, inputErr := reader.cmd.StdinPipe()
	output, outputErr := reader.cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, reader.cmd.Start()); err != nil {
		return nil, gitFailure("cat-file", err, "")
	}
	reader.input, reader.output = input, bufio.NewReader(output)
	return reader, nil
}

func (o *objectReader) read(hash Hash) (rawObject, error) {
	if _, err := io.WriteString(o.input, string(hash)+"\n"); err != nil {
		return rawObject{}, err
	}
	header, err := o.output.ReadString('\n')
	if err != nil {
		return rawObject{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return rawObject{}, fmt.Errorf("%w: %s", ErrMissingObject, hash)
	}
	kind, kindErr := plumbing.ParseObjectType(fields[1])
	size, sizeErr := strconv.Atoi(fields[2])
	if err := errors.Join(kindErr, sizeErr); err != nil {
		return rawObject{}, err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(o.output, content)
	return rawObject{kind, content[:size]}, err
}

func (o *objectReader) close() {
	_ = o.input.Close()
	_ = o.cmd.Wait()
}

// Batch collects new objects in memory, so that a preview can build the very
// commits that Flush would store.
type Batch struct {
	repo    *Repo
	objects map[Hash]rawObject
}

// NewBatch starts an empty batch.
func (r *Repo) NewBatch() *Batch {
	return &Batch{repo: r, objects: map[Hash]rawObject{}}
}

func (b *Batch) add(object rawObject) Hash {
	hash := Hash(plumbing.ComputeHash(object.kind, object.content).String())
	b.objects[hash] = object
	return hash
}

// AddBlob adds file content.
func (b *Batch) AddBlob(content []byte) Hash {
	return b.add(rawObject{plumbing.BlobObject, content})
}

func (b *Batch) read(hash Hash) (rawObject, error) {
	if object, ok := b.objects[hash]; ok {
		return object, nil
	}
	return b.repo.read(hash)
}

// Flush stores and syncs the objects. A ref may point at them only afterwards.
func (b *Batch) Flush() error {
	const parallelSyncs = 8
	var (
		group sync.WaitGroup
		mutex sync.Mutex
		first error
	)
	slots := make(chan struct{}, parallelSyncs)
	// This is git's own level for loose objects, and needs a fraction of the memory.
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	for hash, object := range b.objects {
		// Compressing here lets every object reuse one compressor's memory.
		packed, err := compress(compressor, object)
		slots <- struct{}{}
		group.Go(func() {
			if err == nil {
				err = b.repo.writeLoose(hash, packed)
			}
			<-slots
			mutex.Lock()
			defer mutex.Unlock()
			if first == nil {
				first = err
			}
		})
	}
	group.Wait()
	for hash, object := range b.objects {
		if first == nil {
			b.repo.remember(hash, object)
		}
	}
	clear(b.objects)
	return first
}

func compress(compressor *zlib.Writer, object rawObject) ([]byte, error) {
	var packed bytes.Buffer
	compressor.Reset(&packed)
	_, headerErr := fmt.Fprintf(compressor, "%s %d\x00", object.kind, len(object.content))
	_, err := compressor.Write(object.content)
	err = errors.Join(headerErr, err, compressor.Close())
	return packed.Bytes(), err
}

func (r *Repo) writeLoose(hash Hash, packed []byte) error {
	path := r.loosePath(hash)
	// A power cut can leave git's copy empty, so only a readable one is kept. A
	// fresh time stops `git gc` from pruning an object that was unreachable until now.
	if _, err := readLoose(path); err == nil && os.Chtimes(path, time.Now(), time.Now()) == nil {
		return nil
	}
	draft := filepath.Join(r.scratchDir(), "object-"+string(hash))
	if err := durable.Create(draft, packed, 0o444); err != nil {
		return err
	}
	return inFolder(filepath.Dir(path), func() error { return durable.Rename(draft, path) })
}

// inFolder runs create with dir in place. `git gc` removes empty folders at any moment.
func inFolder(dir string, create func() error) (err error) {
	for range 10 {
		if err = nil; !fspath.Exists(dir) {
			err = os.MkdirAll(dir, 0o777)
			durable.SyncDir(filepath.Dir(dir))
		}
		if err == nil {
			err = create()
		}
		if !errors.Is(err, os.ErrNotExist) && (err == nil || fspath.Exists(dir)) {
			return err
		}
	}
	return err
}
