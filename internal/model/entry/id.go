package entry

import (
	"crypto/sha256"
	"encoding/base32"
	"sync"
	"time"
)

// SuffixLength is the usual length of an id's last part. A longer one avoids a collision.
const SuffixLength = 6

var codeAlphabet = sync.OnceValue(func() *base32.Encoding { return base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ") })

// Code turns any seed into up to 52 digits and capitals that are hard to misread.
func Code(seed string, length int) string {
	sum := sha256.Sum256([]byte(seed))
	return codeAlphabet().EncodeToString(sum[:])[:length]
}

// NewID makes an id such as ERR-20261225-7K3Q9F from the id of the event that adds the entry.
func NewID(kind Kind, at time.Time, eventID string, suffixLength int) string {
	prefix := "LRN"
	switch kind {
	case Error:
		prefix = "ERR"
	case Feature:
		prefix = "FEAT"
	}
	return prefix + "-" + at.Format("20060102") + "-" + Code(eventID, suffixLength)
}
