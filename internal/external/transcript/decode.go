package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	quickjson "github.com/segmentio/encoding/json"

	"hone/internal/text/textfile"
)

// deepestNesting is where encoding/json gives up. The quick decoder has no limit, and would overflow the stack.
const deepestNesting = 10_000

// Decode passes over fields of an unexpected type, since hosts change their formats without notice.
func Decode[T any](line []byte, into *T) error {
	if !bytes.HasPrefix(line, []byte("{")) {
		return errors.New("not a JSON object; a transcript has one on each line")
	}
	err := unmarshal(line, into)
	if _, onlyType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !onlyType {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
}

// unmarshal tries a decoder that is several times quicker at skipping what is not wanted, which is most of a transcript.
// Whatever that refuses goes to encoding/json, which reads on after a field of another type.
func unmarshal[T any](data []byte, into *T) error {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) < deepestNesting {
		before := *into
		if quickjson.Unmarshal(data, into) == nil {
			return nil
		}
		*into = before
	}
	return json.Unmarshal(data, into)
}

// Present notes that a field is there, and holds none of it.
type Present bool

// UnmarshalJSON never fails.
func (p *Present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// Timestamp is a time as text or as milliseconds. One that cannot be read is zero.
type Timestamp struct{ time.Time }

// UnmarshalJSON never fails.
func (s *Timestamp) UnmarshalJSON(data []byte) error {
	var text string
	var millis int64
	if unmarshal(data, &text) == nil {
		s.Time, _ = textfile.ParseTime(text)
	} else if json.Unmarshal(data, &millis) == nil {
		s.Time = time.UnixMilli(millis).UTC()
	}
	if s.Year() < 2000 || s.Year() > 9999 {
		s.Time = time.Time{}
	}
	return nil
}

// ExitStatus is an exit code, as a number or as text.
type ExitStatus struct {
	Code  int
	Given bool
}

// UnmarshalJSON never fails.
func (s *ExitStatus) UnmarshalJSON(data []byte) error {
	number, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	s.Code = int(number)
	s.Given = err == nil
	return nil
}

// Block is one part of a message, in any host's layout.
type Block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	// Output is the content of a tool's result. Most are never needed, so it is decoded by OutputText.
	Output json.RawMessage `json:"content"`
}

// OutputText returns the text of a tool's result.
func (b Block) OutputText() string {
	var content Content
	if len(b.Output) > 0 {
		_ = content.UnmarshalJSON(b.Output)
	}
	return content.Text()
}

// Content is a list of blocks, which hosts write as a string if it is only text.
type Content []Block

// UnmarshalJSON never fails.
func (c *Content) UnmarshalJSON(data []byte) error {
	// A part of another shape is passed over, as decode does.
	if data[0] == '"' {
		*c = Content{{Type: "text"}}
		_ = unmarshal(data, &(*c)[0].Text)
	} else {
		_ = unmarshal(data, (*[]Block)(c))
	}
	return nil
}

// Text joins the blocks that are text.
func (c Content) Text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" && strings.HasSuffix(strings.ToLower(b.Type), "text") {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}
