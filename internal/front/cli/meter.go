package cli

import (
	"fmt"
	"io"
	"time"
)

// byteMeter shows how far long reading has come: in place on a terminal, and as an occasional line in a log.
type byteMeter struct {
	out             io.Writer
	terminal, shown bool
	every           time.Duration
	last            time.Time
}

func newByteMeter(out io.Writer) *byteMeter {
	m := &byteMeter{out: out, every: 5 * time.Second, last: time.Now()}
	if drawsOn(out) {
		m.terminal = true
		m.every = 200 * time.Millisecond
	}
	return m
}

func (m *byteMeter) show(done, total int64) {
	if total == 0 || time.Since(m.last) < m.every {
		return
	}
	m.last = time.Now()
	m.shown = true
	line := fmt.Sprintf("Reading: %d%% of %.1f MB", 100*done/total, float64(total)/(1<<20))
	if m.terminal {
		fmt.Fprint(m.out, "\r\x1b[K"+line)
	} else {
		fmt.Fprintln(m.out, line)
	}
}

func (m *byteMeter) clear() {
	if m.terminal && m.shown {
		fmt.Fprint(m.out, "\r\x1b[K")
	}
}
