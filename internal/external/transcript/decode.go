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

// decode passes over fields of an unexpected type, since hosts change their formats without notice.
func decode(line []byte, into any) error {
	if !bytes.HasPrefix(line, []byte("{")) {
		return errors.New("not a JSON object; a transcript has one on each line")
	}
	err := json.Unmarshal(line, into)
	if _, onlyType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !onlyType {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
}

// present notes that a field is there, and holds none of it.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// stamp is a time as text or as milliseconds. One that cannot be read is zero.
type stamp struct{ time.Time }

func (s *stamp) UnmarshalJSON(data []byte) error {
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

// status is an exit code, as a number or as text.
type status struct {
	code  int
	given bool
}

func (s *status) UnmarshalJSON(data []byte) error {
	number, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	s.code, s.given = int(number), err == nil
	return nil
}

// block is one part of a message, in any host's layout.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   content         `json:"content"`
}

// content is a list of blocks, which hosts write as a string if it is only text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	// A part of another shape is passed over, as decode does.
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	} else {
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" && strings.HasSuffix(strings.ToLower(b.Type), "text") {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}
