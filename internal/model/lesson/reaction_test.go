package lesson

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hone/internal/model/entry"
)

func TestAReactionIsNoLesson(t *testing.T) {
	for said, isLesson := range map[string]bool{
		"wrong file": false, "too long": false, "No, keep it": false, "don't commit yet": false, "不对，再试一次": false, "你怎么又停了": false,
		"No, use pnpm here": true, "Don't commit": true, "Read the file first": true, "回答短一点": true,
	} {
		found := Candidates([]*entry.Entry{{Kind: entry.Correction, Origin: entry.FromUser, Text: said}})
		assert.Equal(t, isLesson, len(found) > 0, said)
	}
}
