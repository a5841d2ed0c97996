package packed_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"hone/internal/store/index/packed"
)

type sample struct {
	Flag  bool
	Count int64
	Size  uint16
	Share float64
	Text  string
	Grace *int
	Bytes []byte
	Words []string
	Named map[string][]int
	Inner *struct{ Days *int }
}

func TestEveryValueComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[[]sample]().Draw(t, "value")
		got, err := packed.Decode[[]sample](string(packed.Encode(want)))
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestATimeKeepsItsOffset(t *testing.T) {
	for _, text := range []string{"2026-03-02T23:30:00.5+08:00", "2026-03-02T09:00:00Z", "0001-01-01T00:00:00Z", "1969-12-31T23:00:00-00:01"} {
		want, err := time.Parse(time.RFC3339, text)
		require.NoError(t, err)
		got, err := packed.Decode[time.Time](string(packed.Encode(want)))
		require.NoError(t, err)
		assert.Equal(t, text, got.Format(time.RFC3339Nano))
	}
}

func TestDamageAndOtherTypesAreRefused(t *testing.T) {
	data := packed.Encode(sample{Text: "pnpm", Grace: new(0)})
	_, err := packed.Decode[struct{ Text string }](string(data))
	assert.ErrorIs(t, err, packed.ErrUnreadable)
	for i := range data {
		_, err = packed.Decode[sample](string(data[:i]))
		assert.ErrorIs(t, err, packed.ErrUnreadable)
		data[i] ^= 1
		_, err = packed.Decode[sample](string(data))
		assert.ErrorIs(t, err, packed.ErrUnreadable)
		data[i] ^= 1
	}
}
