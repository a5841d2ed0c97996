package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Literal is a value that is written as it stands.
type Literal string

// Set gives path a value, and makes the objects on the way to it.
func Set(text []byte, path []string, value any) ([]byte, error) {
	node, err := Read(text)
	if err != nil {
		return nil, err
	}
	e := newEditor(text, node)
	for i, key := range path {
		if next := node.Get(key); next != nil {
			node = next
			continue
		}
		if !node.IsObject() && node.Raw() != "null" {
			return nil, fmt.Errorf("%s is not an object", cmp.Or(strings.Join(path[:i], "."), "the top level"))
		}
		for _, inner := range slices.Backward(path[i+1:]) {
			value = map[string]any{inner: value}
		}
		if node.IsObject() {
			return e.insert(node, e.render(key, "", true)+": ", value), nil
		}
		value = map[string]any{key: value}
		break
	}
	return splice(text, node.start, node.end, e.render(value, e.indentAt(node.from), false)), nil
}

// Append adds a value to the end of the array at path, which it makes if need be.
func Append(text []byte, path []string, value any) ([]byte, error) {
	root, err := Read(text)
	if err != nil {
		return nil, err
	}
	switch list := root.Get(path...); {
	case list.IsArray():
		return newEditor(text, root).insert(list, "", value), nil
	case list == nil || list.Raw() == "null":
		return Set(text, path, []any{value})
	}
	return nil, fmt.Errorf("%s is not a list", strings.Join(path, "."))
}

// Remove takes out the value at path, with each object or array around it that holds nothing else.
// It undoes Set and Append byte for byte.
func Remove(text []byte, path []string) ([]byte, error) {
	root, err := Read(text)
	if err != nil || root.Get(path...) == nil {
		return text, err
	}
	if len(path) == 0 {
		return splice(text, root.start, root.end, "{}"), nil
	}
	parent := root.Get(path[:len(path)-1]...)
	node := root.Get(path...)
	end := max(node.end, node.comma+1)
	start := len(bytes.TrimRight(text[:node.from], " \t\r\n"))
	// The line before may end in a comment, which must not swallow what follows the value.
	if end != lineEnd(text, end) && bytes.ContainsRune(text[start:node.from], '\n') {
		start = node.from
	}
	if start == parent.start+1 && node.comma > 0 {
		end += len(text[end:]) - len(bytes.TrimLeft(text[end:], " "))
	}
	edited := splice(text, start, end, "")
	if at := slices.Index(parent.children, node); at > 0 && node.comma == 0 {
		comma := parent.children[at-1].comma
		return splice(edited, comma, comma+1, ""), nil
	}
	closer := parent.end - 1 - (end - start)
	switch {
	case len(bytes.TrimSpace(edited[parent.start+1:closer])) > 0:
		return edited, nil
	case parent == root:
		return splice(edited, parent.start+1, closer, ""), nil
	}
	return Remove(text, path[:len(path)-1])
}

func splice(text []byte, from, to int, with string) []byte {
	return slices.Concat(text[:from], []byte(with), text[to:])
}

// editor writes new values in the layout of the text around them.
type editor struct {
	text          []byte
	newline, step string
}

func newEditor(text []byte, root *Node) editor {
	e := editor{text: text, newline: "\n", step: "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		e.newline = "\r\n"
	}
	if len(root.children) > 0 {
		e.step = cmp.Or(e.indentAt(root.children[0].from), e.step)
	}
	return e
}

func (e editor) indentAt(at int) string {
	line := e.text[bytes.LastIndexByte(e.text[:at], '\n')+1 : at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (e editor) render(value any, indent string, inline bool) string {
	if written, isLiteral := value.(Literal); isLiteral {
		return string(written)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if !inline {
		encoder.SetIndent(indent, e.step)
	}
	if err := encoder.Encode(value); err != nil {
		panic(err) // Callers pass plain data.
	}
	return strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", e.newline)
}

func (e editor) insert(parent *Node, label string, value any) []byte {
	if len(parent.children) == 0 {
		outer := e.indentAt(parent.start)
		inside := strings.TrimRight(string(parent.raw[1:len(parent.raw)-1]), " \t\r\n")
		member := e.newline + outer + e.step + label + e.render(value, outer+e.step, false)
		return splice(e.text, parent.start+1, parent.end-1, inside+member+e.newline+outer)
	}
	last := parent.children[len(parent.children)-1]
	at := max(last.end, last.comma+1)
	indent := e.indentAt(last.from)
	member := " " + label + e.render(value, "", true)
	if bytes.ContainsRune(e.text[parent.start:parent.children[0].from], '\n') {
		member = e.newline + indent + label + e.render(value, indent, false)
		// A comment at the end of the line stays with the member that it is about.
		if rest := bytes.TrimSpace(e.text[at:lineEnd(e.text, at)]); bytes.HasPrefix(rest, []byte("//")) {
			at = lineEnd(e.text, at)
		}
	}
	if last.comma > 0 {
		return splice(e.text, at, at, member+",")
	}
	return splice(splice(e.text, at, at, member), last.end, last.end, ",")
}
