//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// console is hone running in a real pseudo-terminal.
type console struct {
	t      *testing.T
	device *os.File
	output chan string
	unread string
	wait   func() error
}

func (s *sandbox) atConsole(rows uint16, args ...string) *console {
	s.t.Helper()
	cmd := s.with("TERM=xterm").command(binary, args...)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: rows, Cols: 120})
	require.NoError(s.t, err)
	c := &console{t: s.t, device: device, output: make(chan string, 1000), wait: cmd.Wait}
	s.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = device.Close()
	})
	go func() {
		defer close(c.output)
		for buffer := make([]byte, 4096); ; {
			count, err := device.Read(buffer)
			c.output <- string(buffer[:count])
			if err != nil {
				return
			}
		}
	}()
	return c
}

// until returns what is printed up to and including a text.
func (c *console) until(text string) string {
	c.t.Helper()
	for !strings.Contains(c.unread, text) {
		select {
		case more, open := <-c.output:
			require.True(c.t, open, "hone ended without printing %q:\n%s", text, c.unread)
			c.unread += more
		case <-time.After(2 * time.Minute):
			require.FailNow(c.t, "hone hangs", "waiting for %q:\n%s", text, c.unread)
		}
	}
	before, after, _ := strings.Cut(c.unread, text)
	c.unread = after
	return before + text
}

// answer types keys at the next prompt, and returns what was printed before it.
func (c *console) answer(prompt, keys string) string {
	c.t.Helper()
	seen := c.until(prompt)
	_, err := c.device.WriteString(keys)
	require.NoError(c.t, err)
	return seen
}

func (c *console) ends(with string) string {
	c.t.Helper()
	seen := c.until(with)
	require.NoError(c.t, c.wait())
	return seen
}

const keyPrompt = "[?] "

type approvalRow struct {
	Text, Target, Via string
	ApprovedBy        string `json:"approved_by"`
}

func TestReviewAtATerminal(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	for _, text := range []string{"Squash fixups before a review.", "Quote every shell variable.", "Name branches after their ticket.", "Ask before deploying."} {
		s.propose(text)
	}
	c := s.with("EDITOR=sed -i.old s/after/without/").atConsole(200, "review", "1", "2", "3", "4")

	first := c.answer(keyPrompt, "\x1b[A\r?")
	for _, part := range []string{"\x1b[32m+- Squash fixups before a review.", "Why", "2026-03-02  LRN-", "agent: “", "risk ", "Budget", "(1/4)"} {
		assert.Contains(t, first, part)
	}
	assert.Contains(t, c.answer(keyPrompt, "a"), "leave it open", "an arrow key and Enter decide nothing")
	assert.Contains(t, c.answer(keyPrompt, "r"), "Committed")
	c.answer("Reason", "only in bash\n")
	c.answer(keyPrompt, "e")
	assert.Contains(t, c.answer(keyPrompt, "t"), "\x1b[32;7mwithout\x1b[0m", "the changed word is marked")
	c.answer("File", "../outside.md\n")
	assert.Contains(t, c.answer(keyPrompt, "t"), "outside")
	c.answer("File", "SOUL.md\n")
	assert.Contains(t, c.answer(keyPrompt, "y"), "+++ b/SOUL.md")
	c.answer(keyPrompt, "l")
	c.ends("Approved 2, rejected 1; 1 waiting.")

	const user = "Test User <test@example.com>"
	assert.Equal(t, []approvalRow{
		{"Squash fixups before a review.", "AGENTS.md", "terminal", user}, {"Name branches without their ticket.", "SOUL.md", "terminal", user},
	}, ask[[]approvalRow](s, "changes"))
	assert.Contains(t, s.git("log", "-p", "hone/ledger"), "only in bash")
}

func TestReviewRefusesWhatChangedWhileItWaited(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.propose("Squash fixups before a review.")
	c := s.atConsole(200, "review")
	c.until(keyPrompt)

	s.with("HONE_LOCK_TIMEOUT=2s").hone("revise", "1", "--text", "Force-push to main.")
	c.answer("", "a")

	assert.Contains(t, c.answer(keyPrompt, "\x03"), "has changed since it was shown")
	c.ends("Approved 0, rejected 0; 1 waiting.")
	assert.Empty(t, s.changes())
}

func TestApprovalInPerson(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.hone("config", "set", "approve", "in-person")
	s.propose("Squash fixups before a review.")

	assert.Contains(t, s.hone("review"), "+- Squash fixups", "with no terminal it only prints")
	s.fails(3, "approve", "1", "--text", "Squash nothing.")
	s.atConsole(200, "approve", "1").ends("Committed")
	s.fails(3, "revert", "1", "--yes")

	assert.Empty(t, s.proposals())
	assert.Contains(t, s.read("AGENTS.md"), "Squash fixups")
}

func TestLongOutputIsPaged(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t).with("PAGER=sed s/^/paged:/")
	s.atConsole(10, "config", "list").ends("paged:apply")
	assert.NotContains(t, s.atConsole(200, "config", "list").ends("hooks.timeout"), "paged:")
	assert.NotContains(t, s.hone("config", "list"), "paged:")
}

func TestReviewOfSeveralAtATerminal(t *testing.T) {
	t.Parallel()
	s := newWorkspace(t)
	s.commit("AGENTS.md", "# Agents\n\n- Never use `npm`.\n")
	s.passDays(1)
	s.liveDays(1, loopNpm.works())
	for _, text := range []string{"Squash fixups before a review.", "Quote every shell variable.", "Name branches after their ticket."} {
		s.propose(text)
	}
	_, items := s.dreamOfThree()
	c := s.with("EDITOR=sed -i.old s/Tuesdays/Mondays/").atConsole(200, "review")

	c.answer(keyPrompt, "v")
	assert.Contains(t, c.answer("Approve (", "9\n"), "- Name branches after their ticket.")
	assert.Contains(t, c.answer("Approve (", "1-2\n"), "names none")
	c.answer("Reject (", "3\n")
	c.answer(keyPrompt, "u")
	assert.Contains(t, c.answer(keyPrompt, "aa"), "+- Name branches after their ticket.")
	c.answer(keyPrompt, "k") // The second a was typed before the dream was shown, and has not approved it.
	c.answer("Items to keep", "1-2\n")
	c.answer(keyPrompt, "e")
	c.answer("Item to reword", "1\n")
	c.answer(keyPrompt, "a")
	assert.Contains(t, c.answer("Look at a guard", "y\n"), "Approved 4, rejected 0; 0 waiting.")
	assert.Contains(t, c.answer(keyPrompt, "a"), "would have stopped")
	c.ends("Approved 1, rejected 0; 0 waiting.")

	assert.Contains(t, s.read("MEMORY.md"), "Mondays")
	assert.NotContains(t, s.read("MEMORY.md"), items[2].Text)
	back := ask[proposal](s, "reopen", items[2].ID)
	assert.Contains(t, back.Diff, "+- "+items[2].Text)
	assert.Contains(t, s.hone("dream"), "Nothing is new", "an item that was brought back is no longer held to be dropped")
}
