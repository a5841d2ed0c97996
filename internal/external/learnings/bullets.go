package learnings

import "strings"

// addBullets makes an entry of each top-level bullet. Where the file has entry
// headings, a list outside them is mostly a legend, so a bullet needs a date or an id.
func (s *splitter) addBullets(lines []line) {
	underTitle := s.group().level <= 1
	introduced := false // by a line like "Log an entry when:"
	for start := 0; start < len(lines); start++ {
		first := lines[start]
		text, isItem := cutBullet(first.text)
		if !isItem || first.kind != proseLine || first.isRule() {
			if !first.blank() {
				introduced = strings.HasSuffix(first.text, ":") || strings.HasSuffix(first.text, "：")
			}
			continue
		}
		end := bulletEnd(lines, start)
		b := bulletBlock(text, trimLines(lines[start:end]))
		describesLog := (underTitle && (introduced || s.hasTemplate)) || isLegend(first)
		if last := recordEnd(lines, start); last > end {
			record := trimLines(lines[start:last])
			b = block{lines: record, body: record}
			end = last
			describesLog = underTitle && introduced
		}
		b.group = s.group()
		switch {
		case b.placeholder:
			s.result.skipBoilerplate(first.number, "a template: "+text)
		case isBlankValue(text) || (!b.marked() && (s.hasMarked || describesLog)):
			s.result.skip(first.number, "a list item that is not an entry: "+text)
		default:
			s.blocks = append(s.blocks, b)
		}
		start = end - 1
	}
}

// recordEnd finds the end of a run of bullets that are the fields of one entry,
// such as Date, Error and Fix. A label that comes again opens the next entry.
func recordEnd(lines []line, start int) int {
	seen := map[role]bool{noRole: true}
	end := start
	for end < len(lines) {
		f, _ := parseLabel(lines[end])
		if !f.bullet || seen[f.role] {
			break
		}
		seen[f.role] = true
		end = bulletEnd(lines, end)
	}
	if !seen[errorRole] && !seen[detailsRole] && !seen[summaryRole] && !seen[lessonRole] {
		return start
	}
	return end
}

// bulletEnd finds the line after a bullet's nested lines, wrapped lines and code.
func bulletEnd(lines []line, start int) int {
	for i := start + 1; i < len(lines); i++ {
		l := lines[i]
		_, isItem := cutBullet(l.text)
		wrapped := !isItem && !l.isRule() && !lines[i-1].blank()
		if !l.blank() && !l.indented() && !wrapped && l.kind == proseLine {
			return i
		}
	}
	return len(lines)
}

// isLegend recognises a bullet that defines a status, a priority or a category.
func isLegend(l line) bool {
	text, _ := cutBullet(l.text)
	term := text
	if at := strings.IndexAny(text, ":：—–"); at >= 0 {
		term = text[:at]
	}
	term, _, _ = strings.Cut(term, " - ")
	word := normalise(term)
	_, isStatus := statusWords()[word]
	_, isPriority := priorityWords()[word]
	_, isCategory := categoryWords()[word]
	return roleOf(term).holdsValue() || ((isStatus || isPriority || isCategory) && strings.HasPrefix(term, "`"))
}

func bulletBlock(text string, lines []line) block {
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		text = strings.TrimPrefix(text, box)
	}
	b := block{heading: parseTitle(text), lines: lines}
	wrapping := true
	sentence := []string{b.title}
	for _, l := range lines[1:] {
		l.text = strings.TrimPrefix(strings.TrimPrefix(l.text, "  "), "\t")
		_, isItem := cutBullet(strings.TrimSpace(l.text))
		f, _ := parseLabel(l)
		isPlainText := l.kind == proseLine && !l.blank() && !isItem && !f.bold && f.role == noRole
		wrapping = wrapping && isPlainText
		if wrapping {
			sentence = append(sentence, strings.TrimSpace(l.text))
		} else {
			b.body = append(b.body, l)
		}
	}
	b.title = strings.Join(sentence, " ")
	// "2026-02-03 | build | pin the compiler" has its area in the middle.
	if area, rest, ok := strings.Cut(b.title, " | "); ok && b.dateLeads && !strings.Contains(area, " ") {
		label := "Area: "
		if _, isCategory := categoryWords()[normalise(area)]; isCategory {
			label = "Category: "
		}
		b.title = rest
		b.body = append([]line{{number: lines[0].number, text: label + area}}, b.body...)
	}
	return b
}
