package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"hone/internal/loop/usercmd"
	"hone/internal/problem"
	"hone/internal/text/textfile"
)

// terminalOf returns the file behind a stream, if that is a terminal.
func terminalOf(stream any) *os.File {
	if file, isFile := stream.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}

// drawsOn reports whether output goes to a terminal that takes escape sequences.
func drawsOn(out io.Writer) bool { return terminalOf(out) != nil && os.Getenv("TERM") != "dumb" }

// fitsField reports whether the terminal, if there is one, shows a field's value without breaking the line.
func (c *call) fitsField(value string) bool {
	const labelWidth = 14
	screen := terminalOf(c.App.Writer)
	if screen == nil {
		return true
	}
	width, _, err := term.GetSize(int(screen.Fd()))
	return err != nil || width == 0 || labelWidth+uniseg.StringWidth(value) <= width
}

// canAsk reports whether a person is there to read a question and answer it.
func (c *call) canAsk() bool {
	return !c.asJSON && terminalOf(c.App.Reader) != nil && terminalOf(c.App.Writer) != nil
}

// finish writes what is left of the output, through a pager if it would run off the screen.
func (c *call) finish() error {
	if !c.canAsk() || !drawsOn(c.App.Writer) {
		return c.flush()
	}
	_, height, err := term.GetSize(int(terminalOf(c.App.Writer).Fd()))
	pager, chosen := os.LookupEnv("HONE_PAGER")
	if !chosen {
		pager = cmp.Or(os.Getenv("PAGER"), "less")
	}
	if err != nil || height == 0 || bytes.Count(c.pending.Bytes(), []byte("\n")) < height || strings.TrimSpace(pager) == "" {
		return c.flush()
	}
	if _, err := exec.LookPath(strings.Fields(pager)[0]); err != nil {
		return c.flush()
	}
	c.closeWorkspace()
	command := usercmd.Shell(context.Background(), pager)
	command.Stdin = bytes.NewReader(c.pending.Bytes())
	command.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FRX"))
	if c.hostProgram(command) != nil {
		return c.flush()
	}
	return nil
}

// hostProgram gives the terminal to another program. Ctrl-C is then that program's to handle.
func (c *call) hostProgram(command *exec.Cmd) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	command.Stdout = c.App.Writer
	command.Stderr = c.App.ErrWriter
	return command.Run()
}

// askKey shows a prompt and waits for one key. The end of input, Ctrl-C and Ctrl-D give io.EOF.
func (c *call) askKey(prompt string) (key byte, err error) {
	const controlC, controlD, escape = 3, 4, 27
	if err := c.flush(); err != nil {
		return 0, io.EOF
	}
	input := terminalOf(c.App.Reader)
	cooked, err := term.MakeRaw(int(input.Fd()))
	if err != nil {
		return 0, io.EOF
	}
	defer func() {
		_ = term.Restore(int(input.Fd()), cooked) // It fails only if the terminal has gone.
		c.say("%s", strings.TrimFunc(string(rune(key)), func(r rune) bool { return r < ' ' || r > '~' }))
	}()
	c.pending.WriteString(c.paint(cyan, prompt))
	if c.flush() != nil {
		return 0, io.EOF
	}
	// An arrow or function key sends several bytes, and none of them may pass for an answer.
	for inSequence := false; ; {
		key, err = readByte(input)
		switch {
		case err != nil || key == controlC || key == controlD:
			return 0, io.EOF
		case key == escape:
			inSequence = true
		case inSequence:
			inSequence = key == '[' || key == 'O' || key < '@'
		case key != '\r' && key != '\n':
			return key, nil
		}
	}
}

// readByte takes no more than it needs, so that what was typed ahead is there for the next question or the editor.
func readByte(input io.Reader) (byte, error) {
	var one [1]byte
	_, err := io.ReadFull(input, one[:])
	return one[0], err
}

// askLine shows a prompt and reads a line. The end of input gives io.EOF.
func (c *call) askLine(prompt string) (string, error) {
	c.pending.WriteString(c.paint(cyan, prompt))
	if c.flush() != nil {
		return "", io.EOF
	}
	for line := []byte{}; ; {
		switch next, err := readByte(c.App.Reader); {
		case err != nil:
			return "", io.EOF
		case next == '\n' || (next == '\r' && runtime.GOOS != "windows"): // There a \n follows, and would answer the next question.
			return strings.TrimSpace(string(line)), nil
		default:
			line = append(line, next)
		}
	}
}

// askEditor has the user edit a text. The advice stands below it, and is not part of the answer.
func (c *call) askEditor(text, advice string) (edited string, err error) {
	const scissors = "# ---- Everything from this line on is ignored. ----"
	file, err := os.CreateTemp("", "hone-*.md")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(text + "\n\n" + scissors + "\n# " + advice + "\n")
	if err := errors.Join(err, file.Close(), c.flush()); err != nil {
		return "", err
	}
	usual := "vi"
	if runtime.GOOS == "windows" {
		usual = "notepad"
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), usual)
	command := usercmd.Shell(context.Background(), editor, file.Name())
	command.Stdin = c.App.Reader
	if err := c.hostProgram(command); err != nil {
		return "", problem.Failed("the editor (%s) failed: %w", editor, err).Next("set EDITOR, or use `hone revise ID --text T`")
	}
	content, err := os.ReadFile(file.Name())
	edited, _, _ = strings.Cut(textfile.Decode(content), scissors)
	return strings.TrimSpace(edited), err
}

// askYes asks a question. Anything but a yes, the end of input included, is a no.
func (c *call) askYes(question string) bool {
	answer, _ := c.askLine(question + " [y/N] ")
	return isYes(answer)
}

func isYes(answer string) bool {
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
