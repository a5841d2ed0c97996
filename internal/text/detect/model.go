package detect

import (
	_ "embed" // for the weights
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// threshold is the score, in hundredths of log odds, from which a turn with no cue is a correction.
	threshold = 100

	// Few of the turns that the model was fitted to are longer than this.
	shortSentences = 3
	shortBytes     = 96

	// grammar holds the words that shape a sentence whatever it is about.
	grammar = " i i'm i've i'd me my we we're our you you're you've your it it's its that that's thats this these those there the a an " +
		"is are was were be do does did have has not no never don't didn't doesn't isn't can't can could would should must need to " +
		"and but so if when before after in on for of with please always only just still again all every any what why how " +
		"我 们 你 这 那 是 不 没 别 了 的 得 要 都 就 还 又 把 被 给 让 吗 呢 吧 啊 先 再 只 才 在 下 个 么 ^ $ ? , 0 "
)

// model is a logistic regression over the wording of a short turn. Lists of cues alone miss most
// new ways to say a thing. It is sorted lines of a feature, a tab and a weight, searched in place.
type model string

// weights is fitted to the turns in testdata by `go test ./internal/text/detect -update`.
//
//go:embed weights.tsv
var weights model

func (m model) score(features []string) (sum int) {
	for _, feature := range features {
		sum += m.weight(feature)
	}
	return sum
}

func (m model) weight(feature string) int {
	for rest := string(m); rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		switch name, value, _ := strings.Cut(line, "\t"); {
		case name < feature:
			rest = after
		case name > feature:
			rest = rest[:start]
		default:
			weight, _ := strconv.Atoi(strings.TrimSpace(value))
			return weight
		}
	}
	return 0
}

func (s speech) isShort() bool {
	size := 0
	for _, one := range s.sentences {
		size += len(one.text)
	}
	return size > 0 && size <= shortBytes && len(s.sentences) <= shortSentences
}

// features are what the lesser cues found, the words alone and in pairs, and runs of the sentences' outlines.
func (s speech) features() []string {
	found := []string{"#turn"}
	note := func(name string, test func(*language, []sentence) bool) {
		if s.holds(test) {
			found = append(found, name)
		}
	}
	note("#slip", func(l *language, turn []sentence) bool { return occurs(l.ownSlip, texts(turn)) })
	note("#task", func(l *language, turn []sentence) bool { return l.task.matches(turn[0].text) })
	note("#praise", func(l *language, turn []sentence) bool { return occurs(l.approval, texts(turn)) })
	if !slices.Equal(s.sentences, s.literal) {
		found = append(found, "#idiom")
	}
	for _, one := range s.sentences {
		words := one.words()
		found = slices.Concat(found, runs("", words[1:], 1), runs("", words, 2))
		outline := outlineOf(words)
		found = slices.Concat(found, runs("~", outline, 2), runs("~", outline, 3))
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// words splits a sentence between its start and end marks. Each Chinese character is a word, and every number is 0.
func (s sentence) words() []string {
	var spaced strings.Builder
	for _, r := range s.text {
		switch {
		case isHan(r), r == ',':
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r), unicode.IsDigit(r), r == '\'', r == '_':
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields("^ " + spaced.String())
	for i, word := range words {
		if unicode.IsDigit(rune(word[0])) {
			words[i] = "0"
		}
	}
	if s.question {
		return append(words, "?")
	}
	return append(words, "$")
}

// outlineOf keeps the grammar and the verb endings: "you renamed the user table" is "you -ed the *".
func outlineOf(words []string) []string {
	outline := slices.Clone(words)
	for i, word := range words {
		switch {
		case strings.Contains(grammar, " "+word+" "):
		case len(word) > 4 && strings.HasSuffix(word, "ed"):
			outline[i] = "-ed"
		case len(word) > 5 && strings.HasSuffix(word, "ing"):
			outline[i] = "-ing"
		default:
			outline[i] = "*"
		}
	}
	return slices.Compact(outline)
}

func runs(prefix string, words []string, length int) (all []string) {
	for i := 0; i+length <= len(words); i++ {
		all = append(all, prefix+strings.Join(words[i:i+length], " "))
	}
	return all
}
