package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/problem"
	"hone/internal/store/fsutil"
	"hone/internal/text/jsonedit"
)

const (
	byteOrderMark = "\ufeff"
	includeKey    = "$include"
	maxIncludes   = 10
)

// settings is a host's JSON settings, with any files that they include.
type settings struct {
	plan          *Plan
	path, purpose string
	// json5 allows comments and includes, as OpenClaw does.
	json5 bool
	// comments allows comments alone.
	comments bool
	// err is the first failure, after which reads find nothing and edits do nothing.
	err error
}

// place is where a setting is written, or would be.
type place struct {
	file *draft
	path []string
	node *jsonedit.Node
	// depth is how many keys of the path exist.
	depth int
}

func (d *draft) json() []byte {
	if text := d.text(); len(bytes.Trim(text, " \t\r\n"+byteOrderMark)) > 0 {
		return text
	}
	return []byte("{}\n")
}

func (s *settings) fail(file string, err error) {
	if s.err == nil {
		s.err = problem.Failed("cannot use %s: %w", file, err).Next("mend the file and run the command again; nothing was changed")
	}
}

func (s *settings) read(path string) (*draft, *jsonedit.Node) {
	if s.err != nil || path == "" {
		return nil, nil
	}
	file, err := s.plan.open(path, s.purpose)
	s.err = err
	if err != nil {
		return nil, nil
	}
	text := bytes.TrimPrefix(file.json(), []byte(byteOrderMark))
	root, err := jsonedit.Read(text)
	if err == nil && !root.IsObject() {
		err = errors.New("it does not hold an object")
	}
	if err == nil && !s.json5 && !s.comments {
		if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
			err = fmt.Errorf("line %d: the host reads only plain JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
		}
	}
	if err != nil {
		s.fail(path, err)
		return nil, nil
	}
	return file, root
}

func (s *settings) find(path []string) place {
	file, root := s.read(s.path)
	return s.search(place{file: file, node: root}, path, 0)
}

// search finds the file that has most of a path. An object's own keys win over those that it includes.
func (s *settings) search(from place, rest []string, hops int) place {
	if len(rest) == 0 && !from.node.IsObject() {
		return from
	}
	best := from
	if len(rest) > 0 {
		best = place{file: from.file, path: slices.Concat(from.path, rest), depth: from.depth}
		if next := from.node.Get(rest[0]); next != nil {
			best = s.search(place{from.file, slices.Concat(from.path, rest[:1]), next, from.depth + 1}, rest[1:], hops)
		}
	}
	include := from.node.Get(includeKey)
	if include == nil || !s.json5 {
		return best
	}
	if hops == maxIncludes {
		s.fail(from.file.path, errors.New("its includes go round in a circle"))
	}
	names := include.Children()
	if !include.IsArray() {
		names = []*jsonedit.Node{include}
	}
	// OpenClaw stops writing to a section that has keys beside its one include.
	replaced := len(from.node.Children()) == 1 && !include.IsArray()
	for _, name := range slices.Backward(names) {
		path := name.Text()
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(from.file.path), path)
		}
		if !fsutil.Exists(path) {
			s.fail(from.file.path, fmt.Errorf("it includes %s, which is missing", path))
		}
		file, root := s.read(path)
		if found := s.search(place{file: file, node: root, depth: from.depth}, rest, hops+1); replaced || found.depth > best.depth {
			best = found
		}
	}
	return best
}

func (s *settings) get(path ...string) *jsonedit.Node { return s.find(path).node }

func (s *settings) edit(path []string, change func(text []byte, path []string) ([]byte, error)) {
	at := s.find(path)
	if s.err != nil {
		return
	}
	edited, err := change(at.file.json(), at.path)
	switch {
	case err != nil:
		s.fail(at.file.path, err)
	case s.json5:
		at.file.after = edited
	default:
		at.file.setOrRemove(edited, "{}")
	}
}

func (s *settings) set(value any, path ...string) {
	if written, _ := json.Marshal(value); s.get(path...).Raw() != string(written) {
		s.edit(path, func(text []byte, path []string) ([]byte, error) { return jsonedit.Set(text, path, value) })
	}
}

func (s *settings) add(value any, path ...string) {
	s.edit(path, func(text []byte, path []string) ([]byte, error) { return jsonedit.Append(text, path, value) })
}

func (s *settings) remove(path ...string) {
	if s.get(path...) != nil {
		s.edit(path, jsonedit.Remove)
	}
}

// index is where a list of strings has an item, or "".
func (s *settings) index(item string, path ...string) string {
	for _, child := range s.get(path...).Children() {
		if child.Text() == item {
			return child.Key
		}
	}
	return ""
}

func keys(dotted string) []string { return strings.Split(dotted, ".") }
