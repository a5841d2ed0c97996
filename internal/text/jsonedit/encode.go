package jsonedit

import (
	"bytes"
	"encoding/json"
)

// Encode is json.MarshalIndent with no more escapes than JSON needs. An empty indent gives one line.
func Encode(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// Quote returns text as a JSON string.
func Quote(text string) json.RawMessage {
	quoted, _ := Encode(text, "") // A string always encodes.
	return quoted
}
