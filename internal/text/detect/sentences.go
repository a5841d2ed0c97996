package detect

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"hone/internal/text/markdown"
)

const (
	// People speak at the start or the end of a long turn; the middle is pasted.
	maxTurn  = 32 << 10
	maxProse = 4 << 10

	// blank stands in for removed text, so that its neighbours do not join into a cue.
	blank = "_"
)

// sentence is lower-case, with plain punctuation and no final mark.
type sentence struct {
	text     string
	question bool
}

type syntax struct {
	quoted, pastedLine, introduction, shortYou, question cue
	end                                                  *regexp.Regexp
}

var marks = sync.OnceValue(func() syntax {
	return syntax{
		quoted: anyOf("`[^`\n]*`", `"[^"]*"`, `“[^”]*”`, `‘[^’\n]*’\B`, `「[^」]*」`, `『[^』]*』`, `《[^》]*》`,
			`\B'\b([^'\n]|\b'\b)*'\B`, `\B'\p{Han}[^'\n]*'`, `https?://[!-~]+`),
		pastedLine: anyOf(`^(\t| {4})`, `^\s*(>|➜|❯|[+-] ?\d+ |\$ |//|/\*|#|@@|\||\[?\d{4}-\d\d-\d\d|\[?\d\d:\d\d)`, `[{};]\s*$`,
			`^\s*\[(error|warn|warning|info|debug|fatal)\]`, `^\s*(\w*(error|exception)|warn(ing)?|fatal|panic|hint|user|assistant|customer):`),
		introduction: anyOf(
			`\b(wrote|writes|says|said|reads|replied|commented)( this)?:`,
			`\b(translate|summari[sz]e|proofread|rephrase|reply to|respond to|here's|here is)\b[^:.\n]{0,60}:`,
			`(他|她|们|户|板|事|方)(说|写道|回复|留言|反馈)了?:`, `(翻译|润色|总结|校对)[^:。\n]{0,20}:`),
		shortYou: anyOf(`(^|\s)u([\s']|$)`),
		end:      regexp.MustCompile(`[.;]+(\s|$)|[?!。\n]+`),
		question: anyOf(`^(is|are|was|were|does|did|should|shall|would|could|can|will|do) (i|we|you|it|this|that|there|the) `,
			`^(what|why|how|when|where|which|who)('s| (is|are|was|do|does|did|should|would|can))\b`,
			`^(how to|any (idea|way|tips))\b`,
			`(吗|对不对|是不是|对吧|怎么办|怎么回事|[咋怎]么?样)$`, `^(请问|如何|怎样|怎么(才|让|能|把|样|设置))`),
	}
})

// ownSentences returns what the user says in their own voice: no code, quotations or pasted text.
func ownSentences(turn string) []sentence {
	plain := strings.NewReplacer("，", ",", "：", ":", "；", "; ", "？", "?", "！", "!", "\r", "", ". not ", ", not ",
		"——", ", ", "—", ", ", " - ", ", ", " -- ", ", ", "…", ", ", "...", ", ").Replace(strings.Map(simplified, strings.ToLower(turn)))
	prose := marks().quoted.replace(abridge(withoutPastes(plain), maxProse), blank)
	if at := marks().introduction.first(prose); at != nil && !isOwnSpeech(prose[:at[0]]) {
		prose = prose[:at[1]]
	}
	prose = marks().shortYou.replace(strings.ReplaceAll(prose, "’", "'"), "${1}you$2") + "\n"

	var sentences []sentence
	start := 0
	for _, end := range marks().end.FindAllStringIndex(prose, -1) {
		text := strings.Join(strings.Fields(prose[start:end[0]]), " ")
		text = strings.TrimLeft(strings.ReplaceAll(text, "*", ""), "- ")
		start = end[1]
		if text != "" {
			asked := strings.Contains(prose[end[0]:end[1]], "?") || marks().question.matches(text)
			sentences = append(sentences, sentence{text: text, question: asked})
		}
	}
	return sentences
}

// isOwnSpeech reports whether the subject that ends lead is the user, as in "like I said:".
func isOwnSpeech(lead string) bool { return strings.HasSuffix(" "+lead, " i ") }

func withoutPastes(turn string) string {
	var kept strings.Builder
	var fences markdown.Scanner
	for line := range strings.Lines(turn) {
		switch kind, before := fences.ScanChat(line); {
		case kind == markdown.Opening:
			kept.WriteString(before + "\n")
		case kind == markdown.Prose && !marks().pastedLine.matches(line):
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// abridge keeps the two ends of a text longer than limit bytes.
func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:limit/2] + blank + "\n" + blank + text[len(text)-limit/2:]
}

// simplified gives the traditional characters that cues hold in their simplified form.
func simplified(r rune) rune {
	const (
		traditional = "對錯說這個們讓為爲麼別給後記還沒寫刪應該過幾嗎請歡習慣總幫問題傳發現麻煩誰啥時樣學準確誤亂壞囉嗦長複雜簡潔點認許專項團隊規統須從開遠絕萬務擇級棄經實際謝滿氣擔緊關係換剛裡裏幹聽讀講調訴妳顯檢並無選訂裝"
		plain       = "对错说这个们让为为么别给后记还没写删应该过几吗请欢习惯总帮问题传发现麻烦谁啥时样学准确误乱坏啰嗦长复杂简洁点认许专项团队规统须从开远绝万务择级弃经实际谢满气担紧关系换刚里里干听读讲调诉你显检并无选订装"
	)
	if isHan(r) {
		if at := strings.IndexRune(traditional, r); at >= 0 {
			r, _ = utf8.DecodeRuneInString(plain[at:])
		}
	}
	return r
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }
