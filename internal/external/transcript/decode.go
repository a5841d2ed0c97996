package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hone/internal/text/textfile"
)

// Decode passes over fields of an unexpected type, since hosts change their formats without notice.
func Decode(line []byte, into any) error {
	if !bytes.HasPrefix(line, []byte("{")) {
		return errors.New("not a JSON object; a transcript has one on each line")
	}
	err := json.Unmarshal(line, into)
	if _, onlyType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !onlyType {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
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
	if json.Unmarshal(data, &text) == nil {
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
	Content   Content         `json:"content"`
}

// Content is a list of blocks, which hosts write as a string if it is only text.
type Content []Block

// UnmarshalJSON never fails.
func (c *Content) UnmarshalJSON(data []byte) error {
	// A part of another shape is passed over, as decode does.
	if data[0] == '"' {
		*c = Content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	} else {
		_ = json.Unmarshal(data, (*[]Block)(c))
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
