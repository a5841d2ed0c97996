package jsonedit

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetTouchesOnlyItsMember(t *testing.T) {
	for _, c := range []struct{ before, value, after string }{
		{"", `"v"`, "{\n  \"k\": \"v\"\n}\n"},
		{"\ufeff{\"a\":1e3}", `"v"`, "\ufeff{\"a\":1e3, \"k\": \"v\"}"},
		{`{ "a": {"k": 1}, "\u006b" : 2 }`, `"v"`, `{ "a": {"k": 1}, "\u006b" : "v" }`},
		{"{\n \"k\": 1,\n \"a\": 2\n}", "", "{\n \"a\": 2\n}"},
		{"{\n \"a\": 2,\n \"k\": [1]\n}", "", "{\n \"a\": 2\n}"},
		{`{ "k": 1 }`, "", `{}`},
		{`{"a": 1}`, "", `{"a": 1}`},
	} {
		object, err := Parse([]byte(c.before))
		require.NoError(t, err)
		var value json.RawMessage
		if c.value != "" {
			value = json.RawMessage(c.value)
		}
		require.NoError(t, object.Set("k", value))
		assert.Equal(t, c.after, string(object.Bytes()))
	}
}

func TestParseRefusesWhatIsNotOneObject(t *testing.T) {
	for _, text := range []string{`[1]`, `{"a": `, `{} {}`, `"a"`} {
		_, err := Parse([]byte(text))
		assert.Error(t, err, text)
	}
}
