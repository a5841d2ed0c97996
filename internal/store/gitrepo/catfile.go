package gitrepo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// objectReader is a `git cat-file --batch` that stays open for the whole command.
type objectReader struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	stderr bytes.Buffer
}

func startReader(r *Repo) (*objectReader, error) {
	reader := &objectReader{cmd: r.command(call{args: []string{"cat-file", "--batch"}})}
	reader.cmd.Stderr = &reader.stderr
	input, inputErr := reader.cmd.StdinPipe()
	output, outputErr := reader.cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, reader.cmd.Start()); err != nil {
		return nil, gitFailure("cat-file", err, "")
	}
	reader.input = input
	reader.output = bufio.NewReader(output)
	return reader, nil
}

func (o *objectReader) read(hash Hash) (rawObject, error) {
	if _, err := io.WriteString(o.input, string(hash)+"\n"); err != nil {
		return rawObject{}, err
	}
	header, err := o.output.ReadString('\n')
	if err != nil {
		return rawObject{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return rawObject{}, fmt.Errorf("%w: %s", ErrMissingObject, hash)
	}
	kind, kindErr := plumbing.ParseObjectType(fields[1])
	size, sizeErr := strconv.Atoi(fields[2])
	if err := errors.Join(kindErr, sizeErr); err != nil {
		return rawObject{}, err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(o.output, content)
	return rawObject{kind, content[:size]}, err
}

func (o *objectReader) close() {
	_ = o.input.Close()
	_ = o.cmd.Wait()
}
