package extract

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/model/lesson"
	"hone/internal/text/ansi"
	"hone/internal/text/markdown"
)

// passage is a list item, a paragraph or a heading, with what stands over it.
type passage struct {
	first, last int // lines, from 1
	text        string
	// over holds its headings, labels and parent items, outermost first.
	over      []string
	isHeading bool
	// form is why its shape alone rules it out, or "".
	form Reason
}

type shapes struct{ heading, item, checkbox, turn, field, hostStart, hostEnd, comment *regexp.Regexp }

var shape = sync.OnceValue(func() shapes {
	return shapes{
		heading:   regexp.MustCompile(`^(#{1,6})\s+(.*?)[\s#]*$`),
		item:      regexp.MustCompile(`^(?:[-*+]\s+|[•·]\s*|\d{1,3}[.)]\s+|\d{1,3}、)`),
		checkbox:  regexp.MustCompile(`^\[[ xX~/-]\]`),
		turn:      regexp.MustCompile(`^(?:\[[^\]]{1,30}\]\s*)?((?i:user|assistant|human|system|ai|bot|用户|助手))\s*[:：]`),
		field:     regexp.MustCompile(`^(?:\*\*|[^\s:：.。,，]{1,20}(?: [^\s:：.。,，]{1,12})?(?::\s|：)|\[?\d{1,2}:\d\d)`),
		hostStart: regexp.MustCompile(`^<!--\s*(?:openclaw:dreaming:\w+:start|hone:(?:begin|digest))`),
		hostEnd:   regexp.MustCompile(`<!--\s*(?:openclaw:dreaming:\w+:end|hone:end|/hone:digest)`),
		comment:   regexp.MustCompile(`<!--.*?-->`),
	}
})

// Headings rank 1 to 6. A label on a line of its own ranks below them, and list items below that, by their indent.
const (
	labelRank = 7
	itemRank  = 8
)

type frame struct {
	rank int
	text string
}

// outliner cuts a log into passages, a line at a time.
type outliner struct {
	passages []passage
	frames   []frame
	// open means that the last passage can go on in the next line.
	open bool
	// excluded rules out all that comes before the next heading of excludedRank or above.
	excluded     Reason
	excludedRank int
}

// linesOf cuts a log into lines, without odd spaces and terminal escapes.
func linesOf(log string) []string {
	lines := strings.Split(strings.NewReplacer("\u00a0", " ", "\u3000", "  ", "\x00", "").Replace(log), "\n")
	for i, line := range lines {
		lines[i] = ansi.Strip(line)
	}
	return lines
}

func outline(log string) []passage {
	var o outliner
	lines := linesOf(log)
	for i := 0; i < len(lines); i++ {
		if last, form := enclosed(lines, i); form != "" {
			if o.excluded == Generated {
				form = Generated
			}
			o.passages = append(o.passages, passage{first: i + 1, last: last + 1, form: form})
			o.open = false
			i = last
			continue
		}
		line := lines[i]
		if i+1 < len(lines) && !o.open && strings.HasPrefix(lines[i+1], "===") && strings.Trim(lines[i+1], "= ") == "" {
			line = "# " + line
		}
		o.read(i+1, line)
	}
	return o.passages
}

// enclosed finds the end of a block that starts at a line and holds no prose of the log's own.
func enclosed(lines []string, at int) (last int, form Reason) {
	text := strings.TrimSpace(lines[at])
	until := func(from int, closes func(string) bool) int {
		if found := slices.IndexFunc(lines[from:], closes); found >= 0 {
			return from + found
		}
		// A block that was never closed must not take the rest of the day with it.
		if found := slices.IndexFunc(lines[at+1:], func(line string) bool { return strings.HasPrefix(line, "## ") }); found >= 0 {
			return at + found
		}
		return len(lines) - 1
	}
	switch fence, opens := markdown.ParseFence(text); {
	case opens:
		return until(at+1, fence.ClosedBy), Code
	case strings.HasPrefix(text, "<!--") && shape().hostStart.MatchString(text):
		return until(at, shape().hostEnd.MatchString), Generated
	case strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->"):
		return until(at, func(line string) bool { return strings.Contains(line, "-->") }), Code
	case text == "<relevant-memories>":
		return until(at, func(line string) bool { return strings.Contains(line, "</relevant-memories>") }), Generated
	case isTurn(text):
		return lastTurn(lines, at), Chat
	case at == 0 && text == "---" && len(lines) > 1 && shape().field.MatchString(lines[1]+" "):
		return until(1, func(line string) bool { return strings.TrimSpace(line) == "---" }), Code
	}
	return at, ""
}

// isTurn reports whether a line starts someone's turn in a pasted chat. "- User: prefers tea" is a note, though.
func isTurn(line string) bool {
	line = strings.TrimLeft(line, "> \t")
	marker := shape().item.FindString(line)
	speaker := shape().turn.FindStringSubmatch(strings.ReplaceAll(line[len(marker):min(len(line), len(marker)+80)], "*", ""))
	return speaker != nil && (marker == "" || !slices.Contains([]string{"User", "用户", "System", "AI"}, speaker[1]))
}

// lastTurn finds where a chat ends: with the paragraph of the last turn before the next heading.
func lastTurn(lines []string, at int) (last int) {
	last = at
	for i := at + 1; i < len(lines) && !strings.HasPrefix(lines[i], "#"); i++ {
		if strings.HasPrefix(lines[i], "```") {
			end, _ := enclosed(lines, i)
			if i == last+1 {
				last = end
			}
			i = end
		} else if isTurn(lines[i]) || (i == last+1 && strings.TrimSpace(lines[i]) != "" && !endsChat(lines[last], lines[i])) {
			last = i
		}
	}
	return last
}

// endsChat reports whether a list goes on with the log, rather than with the turn that introduced it.
func endsChat(before, line string) bool {
	return shape().item.MatchString(line) && isTurn(before) && !strings.ContainsRune(":：", lastRune(strings.TrimSpace(before)))
}

func (o *outliner) read(number int, line string) {
	if strings.Contains(line, "<!--") {
		line = shape().comment.ReplaceAllString(line, "")
	}
	line = strings.ReplaceAll(line, "\t", "    ")
	text := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " "))
	text = strings.TrimSpace(strings.TrimLeft(text, ">"))
	if strings.Trim(text, "-=*_ ") == "" {
		o.open = false
		return
	}
	p := passage{first: number, last: number, text: text}
	if found := shape().heading.FindStringSubmatch(text); found != nil {
		p.text = found[2]
		p.isHeading = true
		o.readHeading(p, len(found[1]))
		return
	}
	marker := shape().item.FindString(text)
	p.text = text[len(marker):]
	switch {
	case text[0] == '|':
		p.form = Table
		o.add(p, itemRank+indent)
		o.open = false
	case marker != "":
		if shape().checkbox.MatchString(p.text) {
			p.form = Plan
		}
		o.add(p, itemRank+indent)
	case isLabel(text):
		o.add(p, labelRank)
		o.open = false
	case o.open && o.continues(text, indent):
		last := &o.passages[len(o.passages)-1]
		last.last = number
		if !isWide(lastRune(last.text)) {
			last.text += " "
		}
		last.text += text
	default:
		o.add(p, itemRank+indent)
		o.frames = o.frames[:len(o.frames)-1]
	}
}

// continues tells a wrapped line from the next of several notes that have a line each.
func (o *outliner) continues(text string, indent int) bool {
	const shortestWrap = 60
	const longestPassage = 4000
	before := o.passages[len(o.passages)-1].text
	switch first := []rune(text)[0]; {
	case shape().field.MatchString(text) || len(before) > longestPassage:
		return false
	case indent > 0 || strings.ContainsRune(",，、", lastRune(before)):
		return true
	case strings.ContainsRune(".!?。！？", lastRune(before)):
		return false
	default:
		return len(before) >= shortestWrap && !isWide(first) && isLetter(first)
	}
}

func (o *outliner) readHeading(p passage, rank int) {
	title := lesson.Read(p.text)
	// In a session's dump, the headings are the assistant's own.
	if rank <= o.excludedRank {
		o.excluded = ""
		o.excludedRank = 0
	}
	switch {
	case o.excluded != "":
	case title.Starts(generatedHeadings):
		o.excluded = Generated
		o.excludedRank = rank
	case title.Starts(chatHeadings) || (rank == 1 && strings.HasPrefix(p.text, "Session: 2")):
		o.excluded = Chat
		o.excludedRank = rank
	}
	o.add(p, rank)
	o.open = false
}

func (o *outliner) add(p passage, rank int) {
	for len(o.frames) > 0 && o.frames[len(o.frames)-1].rank >= rank {
		o.frames = o.frames[:len(o.frames)-1]
	}
	const deepest = 12
	for _, f := range o.frames[max(len(o.frames)-deepest, 0):] {
		p.over = append(p.over, f.text)
	}
	if o.excluded != "" {
		p.form = o.excluded
	}
	o.passages = append(o.passages, p)
	o.frames = append(o.frames, frame{rank, p.text})
	o.open = true
}

// isLabel reports whether a line only introduces those below it: "**Decisions**" or "Next steps:".
func isLabel(text string) bool {
	const longest = 8
	bare := strings.TrimRight(text, "* ")
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && strings.Count(text, "**") == 2
	return (bold || strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：")) && lesson.Read(text).Length() <= longest
}
