package index

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"hone/internal/store/index/packed"
)

const (
	readCache  = `SELECT CAST(value AS TEXT) FROM cache WHERE name = ?` // As text, a value is copied only once.
	writeCache = `INSERT OR REPLACE INTO cache VALUES (?, ?)`
)

// Key says where a value is cached, and what it was computed from. The cache holds one value for each name.
// A value may be of any type that package packed can encode: no unexported fields, interfaces or arrays.
// A value that is missing, damaged or of another type is not found, and one that cannot be stored is dropped.
type Key struct {
	name      string
	inputHash string
}

// NewKey returns a key that finds only a value that was stored with the same inputs. Inputs are compared as JSON.
// A value that the caller brings up to date itself, such as a position in a file, needs none.
func NewKey(name string, inputs ...any) Key {
	sum := sha256.New()
	if len(inputs) > 0 {
		if err := json.NewEncoder(sum).Encode(inputs); err != nil {
			panic(fmt.Sprintf("the inputs of the cached value %q are not plain data: %v", name, err))
		}
	}
	return Key{name: name, inputHash: string(sum.Sum(nil)[:16])}
}

// Cached returns the value under a key. If there is none, it computes and stores one. Errors are not stored.
// A missing or damaged value costs only time. Cache a value only if that saves a measured amount.
func Cached[T any](x *Index, key Key, compute func() (T, error)) (T, error) {
	if value, found := Load[T](x, key); found {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		Store(x, key, value)
	}
	return value, err
}

// Load returns the value under a key, or the zero value and false.
func Load[T any](x *Index, key Key) (value T, found bool) {
	var stored string
	if x.db == nil || x.db.QueryRow(readCache, key.name).Scan(&stored) != nil {
		return value, false
	}
	return decodeCached[T](key, stored)
}

// Store replaces the value under a key's name.
func Store[T any](x *Index, key Key, value T) {
	if x.db != nil {
		_, _ = x.db.Exec(writeCache, key.name, encodeCached(key, value))
	}
}

func encodeCached[T any](key Key, value T) []byte {
	return append([]byte(key.inputHash), packed.Encode(value)...)
}

func decodeCached[T any](key Key, stored string) (value T, found bool) {
	encoded, sameInputs := strings.CutPrefix(stored, key.inputHash)
	if !sameInputs {
		return value, false
	}
	value, err := packed.Decode[T](encoded)
	return value, err == nil
}

// Marks are counters that rise when the index changes, for use as inputs of a cache Key. A rebuild resets them, and the cache too.
type Marks struct {
	// Revision rises with any entry or activity, Groupings when an entry may have moved to
	// another pattern, and Decisions with anything about a proposal or a change.
	Revision, Groupings, Decisions int64
	// Removals rises when an entry is forgotten, purged or brought back, and when any activity is replaced.
	Removals int64
}

// Marks returns the marks as of the last Refresh.
func (x *Index) Marks() Marks { return x.progress.Marks }
