package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/problem"
	"hone/internal/store/workspace"
	"hone/internal/text/textfile"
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

// guidancePath reads a file's name from the current folder if it is there and inside the workspace, and else from the workspace.
func guidancePath(view *review.View, name string) string {
	if full, err := filepath.Abs(name); err == nil {
		if inside, err := view.W.Editor.Resolve(full); err == nil {
			if _, err := os.Stat(full); err == nil {
				return inside
			}
		}
	}
	return name
}

// watchedPath reads a name as guidancePath does, but the file may also be in a project outside the workspace.
func watchedPath(view *review.View, name string) string {
	name = guidancePath(view, name)
	if _, err := os.Stat(filepath.Join(view.W.Dir, name)); err == nil {
		return name
	}
	if full, err := filepath.Abs(name); err == nil {
		if _, err := os.Stat(full); err == nil {
			return full
		}
	}
	return name
}
