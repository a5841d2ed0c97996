package preference

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInfer(t *testing.T) {
	for said, want := range map[string]string{
		"always answer in Chinese":                       "language=Chinese",
		"No. From now on, reply in english please!":      "language=English",
		"以后都用中文回答，不要加表情":                                 "language=中文 emoji=none",
		"Never answer in French, always reply in German": "language=German",
		"Please call me Sam.":                            "name=Sam",
		"以后叫我老王就好":                                       "name=老王",
		"my timezone is Europe/Oslo":                     "timezone=Europe/Oslo",
		"always keep your answers short":                 "reply_length=short",
		"I prefer tabs over spaces":                      "spaces_or_tabs=tabs",
		"I prefer spaces to tabs.":                       "spaces_or_tabs=spaces",
		"answer in Chinese":                              "",
		"only answer in Chinese this time":               "",
		"always write commit messages in English":        "",
		"Why do you always answer in Chinese?":           "",
		"stop answering in Chinese":                      "",
		"call me when it is done":                        "",
		"以后叫我起床":                                         "",
		"no, use pnpm here":                              "",
	} {
		var got []string
		for _, request := range Infer(said) {
			got = append(got, request.Key+"="+request.Value)
		}
		assert.Equal(t, want, strings.Join(got, " "), said)
	}
}
