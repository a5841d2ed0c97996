package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestDecode(t *testing.T) {
	gbk := func(s string) string { return encode(t, simplifiedchinese.GBK, s) }
	for _, c := range []struct{ name, data, want string }{
		{"empty", "", ""},
		{"marks", "\uFEFFa\n\uFEFFb", "a\nb"},
		{"line endings", "a\r\nb\rc\r\r\nd\n", "a\nb\nc\nd\n"},
		{"stray byte", "备份 it\x92s", "备份 it’s"},
		{"cut character", "先备份再迁移\xe6\x95", "先备份再迁移æ•"},
		{"stray byte in Cyrillic", "решение \x93да", "решение “да"},
		{"Windows-1252", "gr\xf6\xdfer, a\xe7\xe3o, caf\xe9s, d\xe9j\xe0s", "größer, ação, cafés, déjàs"},
		{"GBK", gbk("# 错误记录\r\n迁移前先备份"), "# 错误记录\n迁移前先备份"},
		{"a zero byte", "one\x00two three\n", "one\x00two three\n"},
		{"appended UTF-16", "# Errors\n" + encode(t, unicode.UTF16(littleEndian, unicode.IgnoreBOM), "## 端口\r\n"), "# Errors\n## 端口\n"},
	} {
		assert.Equal(t, c.want, Decode([]byte(c.data)), c.name)
	}
}

func TestUTF16(t *testing.T) {
	const text = "# 端口 🙂\r\nok\r\n"
	for _, order := range []unicode.Endianness{littleEndian, bigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			data := encode(t, unicode.UTF16(order, mark), text)
			assert.Equal(t, "# 端口 🙂\nok\n", Decode([]byte(data)))
			streamed, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(data))))
			require.NoError(t, err)
			assert.Equal(t, text, string(streamed))
		}
	}
}

func TestRepairTouchesOnlyStrayBytes(t *testing.T) {
	assert.Equal(t, "\uFEFFé\r\n\uFFFD\x00“", Repair("\uFEFFé\r\n\uFFFD\x00\x93"))
}

func TestReaderPassesOtherBytesThrough(t *testing.T) {
	for data, want := range map[string]string{"": "", "a": "a", "\uFEFF": "", "\uFEFFa\x92\r\n\uFEFF": "a\x92\r\n\uFEFF"} {
		assert.NoError(t, iotest.TestReader(NewReader(strings.NewReader(data)), []byte(want)))
	}
}

func TestReaderKeepsAnEarlyError(t *testing.T) {
	broken := errors.New("broken")
	got, err := io.ReadAll(NewReader(io.MultiReader(strings.NewReader("a"), iotest.ErrReader(broken))))
	assert.Equal(t, "a", string(got))
	assert.ErrorIs(t, err, broken)
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\n", "\xff\xfea\x00", "\xb4\xed\xce\xf3", "abcdefgh\na\x00b\x00\n\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := Decode(data)
		assert.True(t, utf8.ValidString(text))
		assert.NotContains(t, text, "\r")
	})
}
