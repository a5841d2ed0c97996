// Package jsonedit changes one value of a JSON or JSON5 text, and leaves every
// other byte as it was: key order, layout, comments and line endings.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 200

// Node is a value and its place in the text. Its methods take nil for a value that is absent.
type Node struct {
	// Key is its name in an object, or its index in an array.
	Key string

	raw      []byte
	children []*Node
	// from is where its key starts, and comma is where the comma after it is, or 0.
	from, start, end, comma int
}

// IsObject reports whether the value is an object.
func (n *Node) IsObject() bool { return n != nil && n.raw[0] == '{' }

// IsArray reports whether the value is an array.
func (n *Node) IsArray() bool { return n != nil && n.raw[0] == '[' }

// Children returns the members of an object or an array.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Get follows keys and indexes. Of two members with one key the last counts.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		children := n.Children()
		n = nil
		for _, child := range children {
			if child.Key == key {
				n = child
			}
		}
	}
	return n
}

// Raw is the value as it is written.
func (n *Node) Raw() string {
	if n == nil {
		return ""
	}
	return string(n.raw)
}

// Text is the content of a string, and "" for any other value.
func (n *Node) Text() string {
	if n == nil || !isQuote(n.raw[0]) {
		return ""
	}
	return unquote(n.Raw())
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// unquote rewrites JSON5's further escapes as JSON's, and decodes those.
func unquote(quoted string) string {
	var plain strings.Builder
	body := strings.NewReplacer(`\\`, `\\`, "\\\r\n", "", "\\\n", "", `\x`, `\u00`).Replace(quoted[1 : len(quoted)-1])
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '\\' && strings.IndexByte(`"\bfnrtu`, body[i+1]) >= 0:
			plain.WriteString(body[i : i+2])
			i++
		case c == '"' || c < ' ':
			fmt.Fprintf(&plain, `\u%04x`, c)
		case c != '\\':
			plain.WriteByte(c)
		}
	}
	var text string
	if json.Unmarshal([]byte(`"`+plain.String()+`"`), &text) != nil {
		return body
	}
	return text
}

// Read reads JSON5, which takes in JSON. An error names the line.
func Read(text []byte) (*Node, error) {
	p := &parser{text: text}
	root, err := p.value(0)
	p.skipBlanks()
	if err == nil && p.at < len(text) {
		err = p.want("the end of the file")
	}
	return root, err
}

type parser struct {
	text []byte
	at   int
}

func (p *parser) want(what string) error {
	return fmt.Errorf("line %d: expected %s", 1+bytes.Count(p.text[:p.at], []byte("\n")), what)
}

// skipBlanks passes space and comments, and returns the byte after them, or 0 at the end.
func (p *parser) skipBlanks() byte {
	for p.at < len(p.text) {
		rest := p.text[p.at:]
		r, size := utf8.DecodeRune(rest)
		switch {
		case unicode.IsSpace(r) || r == '\ufeff':
			p.at += size
		case bytes.HasPrefix(rest, []byte("//")):
			p.at = lineEnd(p.text, p.at)
		case bytes.HasPrefix(rest, []byte("/*")) && bytes.Contains(rest[2:], []byte("*/")):
			p.at += bytes.Index(rest[2:], []byte("*/")) + len("/**/")
		default:
			return rest[0]
		}
	}
	return 0
}

func lineEnd(text []byte, at int) int {
	if length := bytes.IndexAny(text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(text)
}

var literal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(true|false|null|[+-]?(Infinity|NaN|0[xX][0-9a-fA-F]+|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?))$`)
})

func (p *parser) value(depth int) (n *Node, err error) {
	first := p.skipBlanks()
	n = &Node{from: p.at, start: p.at}
	switch {
	case depth > maxDepth:
		err = p.want("less nesting")
	case first == '{':
		err = p.members(n, '}', depth)
	case first == '[':
		err = p.members(n, ']', depth)
	case isQuote(first):
		err = p.quoted()
	case !literal().MatchString(p.word()):
		err = p.want("a value")
	}
	if err != nil {
		return nil, err
	}
	n.end = p.at
	n.raw = p.text[n.start:p.at]
	return n, nil
}

func (p *parser) word() string {
	start := p.at
	for p.at < len(p.text) {
		r, size := utf8.DecodeRune(p.text[p.at:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("$_+-.", r) {
			break
		}
		p.at += size
	}
	return string(p.text[start:p.at])
}

func (p *parser) quoted() error {
	for i := p.at + 1; i < len(p.text) && p.text[i] != '\n'; i++ {
		switch {
		case bytes.HasPrefix(p.text[i:], []byte("\\\r\n")):
			i += 2
		case p.text[i] == '\\':
			i++
		case p.text[i] == p.text[p.at]:
			p.at = i + 1
			return nil
		}
	}
	return p.want("a closing quote")
}

func (p *parser) members(n *Node, closer byte, depth int) (err error) {
	for p.at++; p.skipBlanks() != closer; {
		from := p.at
		key := strconv.Itoa(len(n.children))
		if closer == '}' {
			if key, err = p.key(); err != nil {
				return err
			}
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		child.Key = key
		child.from = from
		n.children = append(n.children, child)
		if next := p.skipBlanks(); next == ',' {
			child.comma = p.at
			p.at++
		} else if next != closer {
			return p.want("a comma or " + string(closer))
		}
	}
	p.at++
	return nil
}

func (p *parser) key() (key string, err error) {
	start := p.at
	if isQuote(p.skipBlanks()) {
		if err := p.quoted(); err != nil {
			return "", err
		}
		key = unquote(string(p.text[start:p.at]))
	} else if key = p.word(); key == "" {
		return "", p.want("a key or }")
	}
	if p.skipBlanks() != ':' {
		return "", p.want("a colon")
	}
	p.at++
	return key, nil
}
