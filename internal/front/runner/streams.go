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
func start(command *exec.Cmd, streams Streams, printed *ends) (pumps []*pump, err error) {
	through := func(destination io.Writer) io.Writer {
		p := &pump{destination: destination, done: make(chan struct{})}
		var failure error
		if p.source, p.inlet, failure = os.Pipe(); failure != nil {
			return destination // The command matters more than its record.
		}
		pumps = append(pumps, p)
		return p.inlet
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
		command.Stdout, command.Stderr = through(streams.Out), through(streams.Err)
	}
	err = command.Start()
	for _, p := range pumps {
		_ = p.inlet.Close()
		go p.run(printed)
	}
	return pumps, err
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
	lull      = 50 * time.Millisecond
	lastReads = 40
)

// pump copies one stream to where it was going, and to the record.
type pump struct {
	source, inlet *os.File
	destination   io.Writer
	ended         atomic.Bool
	done          chan struct{}
}

func (p *pump) run(printed *ends) {
	defer close(p.done)
	// If the reader has gone, closing gives the command its broken pipe.
	defer p.source.Close()
	buffer := make([]byte, 32<<10)
	for late := 0; late < lastReads; {
		final := p.ended.Load()
		if final {
			late++
			_ = p.source.SetReadDeadline(time.Now().Add(lull))
		}
		count, err := p.source.Read(buffer)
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
	p.handOver()
}

// handOver leaves the pipe with cat, so that a server which the command started can go on printing after hone exits.
func (p *pump) handOver() {
	relay := exec.Command("cat")
	relay.Stdin = p.source
	relay.Stdout = p.destination
	if relay.Start() == nil {
		_ = relay.Process.Release()
	}
}

func (p *pump) finish() {
	p.ended.Store(true)
	_ = p.source.SetReadDeadline(time.Now().Add(lull))
	<-p.done
}

// keptEnd is well above what the ledger keeps, which is cut after redaction.
const keptEnd = 64 << 10

// ends keeps the start and the end of any amount of output.
type ends struct {
	lock       sync.Mutex
	head, tail []byte
	cut        bool
}

func (e *ends) add(data []byte) {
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

func (e *ends) String() string {
	var gap []byte
	if e.cut {
		gap = []byte("\n")
	}
	return string(bytes.Join([][]byte{e.head, e.tail}, gap))
}
