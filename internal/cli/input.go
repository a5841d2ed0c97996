package cli

import (
	"io"
	"os"
	"strings"

	"hone/internal/problem"
	"hone/internal/textfile"
	"hone/internal/workspace"
)

// readText reads enough of a long input for the limit on text to refuse it, even in UTF-16.
func readText(from io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(from, 4*workspace.MaxTextBytes))
	return textfile.Decode(content), err
}

func (c *call) readDocument(name string) (text string, err error) {
	if name == "-" {
		text, err = readText(c.App.Reader)
	} else if file, openErr := os.Open(name); openErr != nil {
		err = openErr
	} else {
		defer file.Close()
		text, err = readText(file)
	}
	if err != nil {
		return "", problem.Failed("cannot read the document: %w", err).Next("give the path of a SKILL.md")
	}
	if strings.TrimSpace(text) == "" {
		return "", problem.Usage("the document %s is empty", name).Next("give the path of a SKILL.md")
	}
	return text, nil
}
