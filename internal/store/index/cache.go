package index

import (
	"encoding/json"

	"hone/internal/store/index/packed"
)

const (
	readKept  = `SELECT value FROM kept WHERE key = ?`
	writeKept = `INSERT OR REPLACE INTO kept VALUES (?, ?)`
)

// CachedBytes returns what CacheBytes stored, or nil.
func (x *Index) CachedBytes(key string) (value []byte) {
	if x.db == nil || x.db.QueryRow(readKept, key).Scan(&value) != nil {
		return nil
	}
	return value
}

// CacheBytes keeps a value that can be worked out again, so failing to keep it is no error.
func (x *Index) CacheBytes(key string, value []byte) {
	if x.db != nil {
		_, _ = x.db.Exec(writeKept, key, value)
	}
}

// Cached reads a value that Cache stored, and reports whether there was one.
func (x *Index) Cached(key string, value any) bool {
	return json.Unmarshal(x.CachedBytes(key), value) == nil
}

// Cache keeps a value as JSON.
func (x *Index) Cache(key string, value any) { x.CacheBytes(key, encode(value)) }

// Remember returns what work gave when it last ran under a key, if the stamp is still the same.
func Remember[T any](x *Index, key, stamp string, work func() (T, error)) (T, error) {
	var memo struct {
		Stamp string
		Value T
	}
	if x.Cached(key, &memo) && memo.Stamp == stamp {
		return memo.Value, nil
	}
	value, err := work()
	memo.Stamp = stamp
	memo.Value = value
	if err == nil {
		x.Cache(key, memo)
	}
	return value, err
}

// Unpack is Cached for a large value that Pack stored.
func Unpack[T any](x *Index, key string) (value T, found bool) {
	var stored string // As text, it is copied once on its way here.
	if x.db == nil || x.db.QueryRow(`SELECT CAST(value AS TEXT) FROM kept WHERE key = ?`, key).Scan(&stored) != nil {
		return value, false
	}
	value, err := packed.Decode[T](stored)
	return value, err == nil
}

// Pack is Cache for a large value. See package packed for what it may hold.
func Pack[T any](x *Index, key string, value T) { x.CacheBytes(key, packed.Encode(value)) }
