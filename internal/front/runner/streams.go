package runner

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// start connects the streams and starts the command. A terminal on standard output is handed over
// as it is, since colours, pagers and editors need the real one.
func start(command *exec.Cmd, streams Streams, printed *outputEnds) (copiers []*streamCopier, err error) {
	through := func(destination io.Writer) io.Writer {
		p := &streamCopier{destination: destination, done: make(chan struct{})}
		var failure error
		if p.readEnd, p.writeEnd, failure = os.Pipe(); failure != nil {
			return destination // The command matters more than its record.
		}
		copiers = append(copiers, p)
		return p.writeEnd
	}
	command.Stdin = streams.In
	command.Stdout = streams.Out
	switch file, isFile := streams.Out.(*os.File); {
	case isFile && term.IsTerminal(int(file.Fd())):
		command.Stderr = through(streams.Err)
	case sameFile(streams.Out, streams.Err): // One pipe keeps their order.
		command.Stdout = through(streams.Out)
		command.Stderr = command.Stdout
	default:
		command.Stdout = through(streams.Out)
		command.Stderr = through(streams.Err)
	}
	err = command.Start()
	for _, p := range copiers {
		_ = p.writeEnd.Close()
		go p.run(printed)
	}
	return copiers, err
}

func sameFile(a, b io.Writer) bool {
	stat := func(w io.Writer) os.FileInfo {
		file, _ := w.(*os.File)
		info, _ := file.Stat()
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

// After the command has ended, its pipe is read while it has data, up to what a pipe can hold.
const (
	readTimeout = 50 * time.Millisecond
	lastReads   = 40
)

// streamCopier copies one stream to where it was going, and to the record.
type streamCopier struct {
	readEnd, writeEnd *os.File
	destination       io.Writer
	ended             atomic.Bool
	done              chan struct{}
}

func (p *streamCopier) run(printed *outputEnds) {
	defer close(p.done)
	// If the reader has gone, closing gives the command its broken pipe.
	defer p.readEnd.Close()
	buffer := make([]byte, 32<<10)
	for late := 0; late < lastReads; {
		final := p.ended.Load()
		if final {
			late++
			_ = p.readEnd.SetReadDeadline(time.Now().Add(readTimeout))
		}
		count, err := p.readEnd.Read(buffer)
		printed.add(buffer[:count])
		if count > 0 {
			if _, err := p.destination.Write(buffer[:count]); err != nil {
				return
			}
		}
		if waited := errors.Is(err, os.ErrDeadlineExceeded); waited && final {
			break
		} else if err != nil && !waited {
			return
		}
	}
	p.relayWithCat()
}

// relayWithCat leaves the pipe with cat, so that a server which the command started can go on printing after hone exits.
func (p *streamCopier) relayWithCat() {
	relay := exec.Command("cat")
	relay.Stdin = p.readEnd
	relay.Stdout = p.destination
	if relay.Start() == nil {
		_ = relay.Process.Release()
	}
}

func (p *streamCopier) finish() {
	p.ended.Store(true)
	_ = p.readEnd.SetReadDeadline(time.Now().Add(readTimeout))
	<-p.done
}

// keptEnd is well above what the ledger keeps, which is cut after redaction.
const keptEnd = 64 << 10

// outputEnds keeps the start and the end of any amount of output.
type outputEnds struct {
	lock       sync.Mutex
	head, tail []byte
	cut        bool
}

func (e *outputEnds) add(data []byte) {
	e.lock.Lock()
	defer e.lock.Unlock()
	room := min(keptEnd-len(e.head), len(data))
	e.head = append(e.head, data[:room]...)
	e.tail = append(e.tail, data[room:]...)
	if len(e.tail) > 2*keptEnd {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-keptEnd:]...)
		e.cut = true
	}
}

func (e *outputEnds) String() string {
	var gap []byte
	if e.cut {
		gap = []byte("\n")
	}
	return string(bytes.Join([][]byte{e.head, e.tail}, gap))
}
