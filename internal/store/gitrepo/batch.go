package gitrepo

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"hone/internal/store/fsutil"
)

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
	if !b.repo.locked {
		return ErrNotLocked
	}
	const parallelSyncs = 8
	var (
		group    sync.WaitGroup
		mutex    sync.Mutex
		firstErr error
	)
	running := make(chan struct{}, parallelSyncs)
	// This is git's own level for loose objects, and needs a fraction of the memory.
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	for hash, object := range b.objects {
		// Compressing here lets every object reuse one compressor's memory.
		compressed, err := compress(compressor, object)
		running <- struct{}{}
		group.Go(func() {
			if err == nil {
				err = b.repo.writeLoose(hash, compressed)
			}
			<-running
			mutex.Lock()
			defer mutex.Unlock()
			firstErr = cmp.Or(firstErr, err)
		})
	}
	group.Wait()
	if firstErr == nil {
		for hash, object := range b.objects {
			b.repo.cacheObject(hash, object)
		}
	}
	clear(b.objects)
	return firstErr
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
	if err := fsutil.Create(draft, packed, 0o444); err != nil {
		return err
	}
	return inFolder(filepath.Dir(path), func() error { return fsutil.Rename(draft, path) })
}

// inFolder makes dir and runs create. It tries again if dir vanishes, since `git gc` removes empty folders at any moment.
func inFolder(dir string, create func() error) (err error) {
	for range 10 {
		err = nil
		if !fsutil.Exists(dir) {
			err = os.MkdirAll(dir, 0o777)
			fsutil.SyncDir(filepath.Dir(dir))
		}
		if err == nil {
			err = create()
		}
		folderVanished := errors.Is(err, os.ErrNotExist) || (err != nil && !fsutil.Exists(dir))
		if !folderVanished {
			return err
		}
	}
	return err
}

// Blob returns a blob's content, whether it is in the batch or stored.
func (b *Batch) Blob(hash Hash) ([]byte, error) {
	object, err := b.read(hash)
	return object.content, err
}
