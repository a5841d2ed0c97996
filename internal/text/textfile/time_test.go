package textfile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

var timestamps = map[string][]string{
	"2026-02-03T00:00:00Z": {
		"2026-02-03", " 2026/2/3 ", "2026.02.03", "20260203", "2026年2月3日", "2026 年 2 月 3 日", "２０２６－０２－０３",
		"3 Feb 2026", "February 3rd, 2026", "03.02.2026", "2026-02-03 (Tue)",
	},
	"2026-02-03T21:10:00Z": {
		"2026-02-03T21:10:00Z", "2026-02-03t21:10z", "2026-02-03 21:10", "2026-02-03 9:10 PM", "2026-02-03 21:10:00 UTC",
		"20260203T211000Z", "2026年2月3日21时10分", "Tue, 03 Feb 2026 21:10:00 GMT",
	},
	"2026-02-03T09:10:00+08:00":    {"2026-02-03T09:10+08:00", "2026-02-03T09:10:00+0800", "2026-02-03 09:10 GMT+8", "2026-02-03 09:10:00 +0800 CST", "2026-02-03 09:10 (UTC+8)"},
	"2026-02-03T09:10:00+05:30":    {"2026-02-03 09:10 +530"},
	"2026-02-03T00:10:00-05:00":    {"2026-02-03 12:10am EST", "2026-02-03 00:10-05"},
	"2026-02-03T09:10:00.1234567Z": {"2026-02-03T09:10:00.1234567Z", "2026-02-03 09:10:00,1234567"},
	"2026-02-13T00:00:00Z":         {"13/02/2026", "2/13/2026"},
}

func TestParseTime(t *testing.T) {
	for want, shapes := range timestamps {
		for _, shape := range shapes {
			got, ok := ParseTime(shape)
			assert.True(t, ok, shape)
			assert.Equal(t, want, got.Format(time.RFC3339Nano), shape)
		}
	}
}

func TestParseTimeRefuses(t *testing.T) {
	for _, s := range []string{
		"", "soon", "01/02/2026", "2026-02-30", "2026-13-01", "2026-02-03 25:00", "2026-02-03 09:10 CST", "2026-02-03-001",
		"2026-02-031", "2026-02", "YYYY-MM-DD", "2026-02-03 13:00 PM", "2026-02-03T09:10:00+24:00",
	} {
		_, ok := ParseTime(s)
		assert.False(t, ok, s)
	}
}

func FuzzParseTime(f *testing.F) {
	for _, shapes := range timestamps {
		for _, shape := range shapes {
			f.Add(shape)
		}
	}
	f.Fuzz(func(t *testing.T, s string) {
		if parsed, ok := ParseTime(s); ok {
			_, err := parsed.MarshalJSON()
			assert.NoError(t, err)
			again, _ := ParseTime(parsed.Format(time.RFC3339Nano))
			assert.True(t, parsed.Equal(again))
		}
	})
}
