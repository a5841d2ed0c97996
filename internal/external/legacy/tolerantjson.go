package legacy

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// item is one whole JSON value and the line that it starts on.
type item struct {
	line  int
	value any
}

// document holds the items of each array by its path, such as "graph.nodes". The top level is "".
type document map[string][]item

// scanner walks the outer levels of a JSON text itself, so that one bad row costs only that row.
type scanner struct {
	text          string
	at            int
	line, counted int
	found         document
	contents      *Contents
	// truncated means that the text ended inside something.
	truncated bool
}

func newScanner(text string, contents *Contents) *scanner {
	return &scanner{text: text, line: 1, found: document{}, contents: contents}
}

// scanRows reads an array of rows, or rows that simply follow each other.
func scanRows(text string, contents *Contents) []item {
	s := newScanner(text, contents)
	for s.next() != 0 {
		if s.next() == '[' {
			s.array("")
		} else {
			s.item("")
		}
	}
	s.finish()
	return s.found[""]
}

// scanObject reads an object whose values are mostly arrays of rows.
func scanObject(text string, contents *Contents) document {
	s := newScanner(text, contents)
	switch s.next() {
	case 0:
		contents.fail(0, "the file is empty")
	case '[':
		s.array("")
	case '{':
		s.object("")
	default:
		contents.fail(s.lineNow(), "not JSON")
		return s.found
	}
	s.finish()
	return s.found
}

func (s *scanner) finish() {
	if s.truncated {
		s.contents.warn(s.lineNow(), "the file is torn: it is cut short here; what was whole before the cut was salvaged")
	} else if s.next() != 0 {
		s.contents.warn(s.lineNow(), "the file is torn: leftover bytes follow a whole document, and were ignored")
	}
}

// next passes over what stands between values, and returns the byte after it, or 0 at the end.
func (s *scanner) next() byte {
	for ; s.at < len(s.text); s.at++ {
		if rest := s.text[s.at:]; strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```") {
			s.at = s.lineEnd() - 1
		} else if !strings.ContainsRune(" \t\r\n,:\x00\x1a", rune(s.text[s.at])) {
			return s.text[s.at]
		}
	}
	return 0
}

func (s *scanner) lineNow() int {
	s.line += strings.Count(s.text[s.counted:s.at], "\n")
	s.counted = s.at
	return s.line
}

func decode(text string) (value any, size int, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, int(decoder.InputOffset()), err
}

func (s *scanner) object(path string) {
	const deepest = 2
	for s.at++; s.next() != '}'; {
		if s.next() == 0 {
			s.truncated = true
			return
		}
		key, size, err := decode(s.text[s.at:])
		name, isName := key.(string)
		if err != nil || !isName {
			s.skipDamaged(s.lineEnd(), "cannot read this line as JSON")
			continue
		}
		s.at += size
		name = strings.TrimPrefix(path+"."+name, ".")
		switch {
		case s.next() == 0:
		case s.next() == '[':
			s.array(name)
		case s.next() == '{' && strings.Count(name, ".") < deepest:
			s.object(name)
		default:
			if value, size, err := decode(s.text[s.at:]); err != nil {
				s.skipDamaged(s.lineEnd(), "cannot read the value of "+name)
			} else {
				s.found[name] = []item{{s.lineNow(), value}}
				s.at += size
			}
		}
	}
	s.at++
}

func (s *scanner) array(path string) {
	if s.found[path] == nil {
		s.found[path] = []item{}
	}
	for s.at++; s.next() != ']'; s.item(path) {
		if s.next() == 0 {
			s.truncated = true
			return
		}
	}
	s.at++
}

var jsonMistakes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[}\]]|-?\b(?:NaN|Infinity)\b|(?m:^[ \t]*(?://|` + "```" + `).*)`)
})

// repairJSON removes what people and Python leave in JSON: a trailing comma, a comment, a code fence, NaN and
// Infinity.
func repairJSON(text string) string {
	return jsonMistakes().ReplaceAllStringFunc(text, func(mistake string) string {
		switch mistake[0] {
		case '"':
			return mistake
		case ',':
			return mistake[1:]
		case '-', 'N', 'I':
			return "null"
		}
		return ""
	})
}

func (s *scanner) item(path string) {
	value, size, err := decode(s.text[s.at:])
	if err != nil {
		end := s.rowEnd()
		if value, _, err = decode(repairJSON(s.text[s.at:end])); err != nil {
			s.skipDamaged(end, "a row that is damaged or cut short")
			return
		}
		size = end - s.at
	}
	s.found[path] = append(s.found[path], item{s.lineNow(), value})
	s.at += size
}

func (s *scanner) skipDamaged(end int, reason string) {
	s.contents.fail(s.lineNow(), "%s", reason)
	s.at = end
}

func (s *scanner) lineEnd() int {
	line, _, _ := strings.Cut(s.text[s.at:], "\n")
	return s.at + len(line)
}

// rowEnd finds the end of a row that cannot be parsed: where the next one starts, or its array ends.
func (s *scanner) rowEnd() int {
	end := s.lineEnd()
	// A writer that appends puts its row straight after a torn one, and every row opens with the same key.
	if opening, _, hasKey := strings.Cut(s.text[s.at:end], ":"); hasKey && strings.HasPrefix(opening, `{"`) {
		if at := strings.Index(s.text[s.at+1:end], opening); at >= 0 {
			return s.at + 1 + at
		}
	}
	if s.text[s.at] != '{' {
		return end
	}
	depth := s.at - strings.LastIndexByte(s.text[:s.at], '\n') - 1
	for line := range strings.Lines(s.text[end:]) {
		bare := strings.TrimLeft(line, " \t")
		if indent := len(line) - len(bare); indent <= depth && strings.IndexAny(bare, "{]") == 0 {
			break
		}
		end += len(line)
	}
	return end
}
