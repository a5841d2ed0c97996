package ingest

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"hone/internal/problem"
)

// compressedSuffix ends the name of a rollout that Codex has compressed.
const compressedSuffix = ".jsonl.zst"

func (s source) compressed() bool {
	return strings.HasSuffix(strings.ToLower(s.path), compressedSuffix)
}

// unpacker reads the content of a compressed file.
type unpacker struct {
	*zstd.Decoder
	file *os.File
	// damage is why the content broke off.
	damage error
}

func newUnpacker(file *os.File) (*unpacker, error) {
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	return &unpacker{Decoder: decoder, file: file}, err
}

// Read notes damage, which concerns this file alone.
func (u *unpacker) Read(into []byte) (int, error) {
	count, err := u.Decoder.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		u.damage = err
	}
	return count, err
}

// Seek goes back to the start, which is all that readLines asks for.
func (u *unpacker) Seek(int64, int) (int64, error) {
	if _, err := u.file.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	return 0, u.Reset(u.file)
}

func (j *job) readCompressed(s source, file *os.File) error {
	content, err := newUnpacker(file)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := j.readLines(s, content); content.damage == nil {
		return err
	}
	j.feed.Intake.Reject(s.path, problem.Failed("it cannot be unpacked: %w", content.damage).Next("check it with `zstd -t`"))
	return nil
}
