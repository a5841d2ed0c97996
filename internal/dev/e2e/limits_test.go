package e2e

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// editLedgerByHand changes the ledger's files with stock git.
func (s *sandbox) editLedgerByHand(edit func(checkout *sandbox)) {
	s.t.Helper()
	s.git("worktree", "add", "-q", "../ledger", "hone/ledger")
	edit(s.in("../ledger"))
	s.in("../ledger").git("commit", "-qam", "Edit by hand")
	s.git("worktree", "remove", "../ledger")
}

func TestLimitsCutLongOutput(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	filler := strings.Repeat("compiling one more file\n", 50000)
	got := s.ingestEvents(
		failedRunLine("a", "make", "FIRST\n"+filler+"make: *** [all] Error 2"),
		eventLine{"type": "user", "text": filler},
		eventLine{"type": "log", "kind": "insight", "text": filler[:1<<20]},
		eventLine{"type": "log", "kind": "insight", "text": filler},
		eventLine{"type": "log", "kind": "insight", "text": "tagged", "tags": strings.Fields(filler[:1<<15])},
	)
	assert.Equal(t, 3, got.Added)
	require.Len(t, got.Skipped, 2)
	for _, skip := range got.Skipped {
		assert.Contains(t, skip.Reason, "over the limit")
	}
	all := ask[[]struct{ Text, Output string }](s, "list")
	assert.Regexp(t, `(?s)^FIRST.*hone cut about \d{7} bytes.*Error 2$`, all[0].Output)
	assert.Less(t, len(all[0].Output), 13<<10)
	assert.Len(t, all[1].Text, 1<<20)
}

func TestLimitsRefuseHugeInput(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, name := range []string{"../huge.jsonl", "../ERRORS.md"} {
		s.write(name, `{"type":"user","text":"`+strings.Repeat("a", 5000))
		require.NoError(t, os.Truncate(s.path(name), 400<<20))
	}
	assert.Contains(t, s.fails(3, "import", "../ERRORS.md"), "over the limit")
	// The collector reports the live heap after each of its runs, as in "4->5->3 MB".
	traced := s.with("GODEBUG=gctrace=1").fails(3, "ingest", "../huge.jsonl")
	assert.Contains(t, traced, "over the limit")
	assert.NotRegexp(t, `->\d{3,} MB`, traced)
}

func TestLimitsOnSettings(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.write(".hone/config.yaml", "format: 1\npromote:\n  sessions: many\n")
	assert.Contains(t, s.fails(1, "list"), "line 3: promote.sessions")
	assert.Contains(t, s.fails(1, "doctor"), "line 3: promote.sessions")
	s.write(".hone/config.yaml", "format: 1\nsecret:\n  patterns: x\n")
	assert.Contains(t, s.try("log", "insight", "kept").stderr, "line 2: unknown key secret")
	s.write(".hone/config.yaml", "format: 2\n")
	assert.Contains(t, s.fails(1, "log", "insight", "refused"), "upgrade hone")
}

func TestLimitsRefuseANewerLedger(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("list")
	s.editLedgerByHand(func(checkout *sandbox) { checkout.write(checkout.git("ls-files", "*.json"), `{"format":2}`) })
	tip := s.git("rev-parse", "hone/ledger")
	assert.Contains(t, s.fails(1, "log", "insight", "refused"), "upgrade hone")
	assert.Contains(t, s.fails(1, "list"), "upgrade hone")
	assert.Equal(t, tip, s.git("rev-parse", "hone/ledger"))
}

func TestDamagedLedgerLineIsSkippedAndReported(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("log", "insight", "before")
	var segment string
	s.editLedgerByHand(func(checkout *sandbox) {
		segment = checkout.git("ls-files", "*.jsonl")
		checkout.write(segment, checkout.read(segment)+`{"id":"torn`)
	})
	s.hone("log", "insight", "after")
	assert.Equal(t, []string{"before", "after"}, s.listedTexts())
	assert.Contains(t, s.try("list").stderr, segment+":2")
	assert.Contains(t, s.fails(1, "doctor"), segment+":2")
	s.hone("doctor", "--fix")
	assert.Contains(t, s.hone("doctor"), segment+":2")
	assert.Empty(t, s.try("list").stderr)
}

func TestDamagedIndexRebuilds(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	var lines []eventLine
	for i := range 60 {
		lines = append(lines, eventLine{"type": "log", "kind": "insight", "text": fmt.Sprint("note ", i)})
	}
	s.ingestEvents(lines...)
	const path = ".git/hone/index/ledger.sqlite"
	for name, damage := range map[string]func([]byte) []byte{
		"header": func(b []byte) []byte {
			copy(b, "not a database at all")
			return b
		},
		"middle": func(b []byte) []byte {
			copy(b[len(b)/3:], bytes.Repeat([]byte{0xff}, len(b)/3))
			return b
		},
		"zeroed": func(b []byte) []byte {
			clear(b[len(b)/2:])
			return b
		},
		"cut short": func(b []byte) []byte { return b[:len(b)/2] },
	} {
		want := s.listedTexts()
		s.write(path, string(damage([]byte(s.read(path)))))
		s.hone("log", "insight", name)
		assert.Equal(t, append(want, name), s.listedTexts(), name)
		assert.Zero(t, s.ingestEvents(lines...).Added, name)
		s.hone("doctor", "--fix")
	}
}
