package textdiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func bracketed(parts []Part) (text string) {
	for _, part := range parts {
		if part.Changed {
			part.Text = "[" + part.Text + "]"
		}
		text += part.Text
	}
	return text
}

func TestWordsMarksWhatChanged(t *testing.T) {
	for _, c := range [][2]string{
		{"Install with [npm] here.", "Install with [pnpm] here."},
		{"Run [the unit] tests", "Run [all slow] tests"},
		{"总是用[英]文回答", "总是用[中]文回答"},
		{"用[npm]安装", "用[pnpm]安装"},
		{"a [cafe\u0301] b", "a [cafe] b"},
		{"", "[new]"},
	} {
		bare := strings.NewReplacer("[", "", "]", "")
		was, now := Words(bare.Replace(c[0]), bare.Replace(c[1]))
		assert.Equal(t, c[0], bracketed(was))
		assert.Equal(t, c[1], bracketed(now))
	}
}

func TestWordsLosesNoByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := string(rapid.SliceOf(rapid.Byte()).Draw(t, "before"))
		after := rapid.String().Draw(t, "after")
		was, now := Words(before, after)
		assert.Equal(t, before, Line{Parts: was}.Text())
		assert.Equal(t, after, Line{Parts: now}.Text())
	})
}

func TestDisplayNumbersLinesAndPairsRewordingsAcrossSlots(t *testing.T) {
	files := Display(
		Unified(`my "notes".md`, []byte("a\r\n- Install with npm here.\r\nb\r\n-- gone\r\n"), []byte("a\r\nb\r\n- Install with pnpm here.\r\n++ other")) +
			Unified("技能/a b.md", nil, []byte("one\n")))
	require.Len(t, files, 2)
	assert.Equal(t, `my "notes".md`, files[0].Path)
	var lines []string
	for _, line := range files[0].Sections[0].Lines {
		lines = append(lines, fmt.Sprintf("%d %d %c%s %v", line.Old, line.New, line.Sign, bracketed(line.Parts), line.NoNewline))
	}
	assert.Equal(t, []string{
		"1 1  a false", "2 0 -- Install with [npm] here. false", "3 2  b false",
		"4 0 --- gone false", "0 3 +- Install with [pnpm] here. false", "0 4 +++ other true",
	}, lines)

	rows := files[0].Sections[0].Rows()
	require.Len(t, rows, 5)
	assert.Nil(t, rows[1].New)
	assert.Equal(t, [2]int{4, 3}, [2]int{rows[3].Old.Old, rows[3].New.New})
	assert.Nil(t, rows[4].Old)

	assert.Equal(t, "技能/a b.md", files[1].Path)
	assert.True(t, files[1].Created)
	assert.Equal(t, 1, files[1].Added)
}
