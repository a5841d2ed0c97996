package ingest_test

import (
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hone/internal/loop/ingest"
)

func TestCompressedTranscripts(t *testing.T) {
	h := newHistory(t)
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	pack := func(text string) string { return string(packer.EncodeAll([]byte(text+"\n"), nil)) }
	first := claudeTurn("s", 1, "build")
	h.write("s", first)
	assert.Equal(t, 1, h.ingest().Added)

	h.files.Remove("s.jsonl")
	h.files.Write("s.jsonl.zst", pack(first+"\n"+claudeFailure("s", 2)))
	assert.Equal(t, 1, h.ingest().Added, "what was read before it was compressed counts once")

	h.files.Write("a.jsonl.zst", pack(first)[:20])
	h.files.Write("s.jsonl.zst", pack(claudeTurn("s", 3, "rewritten")))
	intake, err := ingest.Run(h.W, ingest.Request{Paths: []string{h.files.Dir}})
	require.NoError(t, err)
	assert.Contains(t, intake.FirstFailure().Reason, "cannot be unpacked")
	assert.Equal(t, []string{"build", "rewritten"}, h.turns())
}
