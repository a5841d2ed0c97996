package guards

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/event"
	"hone/internal/model/guard"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/store/workspace"
	"hone/internal/text/sanitize"
	"hone/internal/text/textfile"
)

// State is whether a guard is enforced.
type State string

// The states.
const (
	Active   State = "active"
	Reworded State = "reworded" // It stops a call only once, until someone confirms it.
	Lapsed   State = "lapsed"   // Its rule is gone, so it stops nothing.
	Absent   State = "absent"   // Its rule is in a project that is not on this machine.
	Damaged  State = "damaged"  // Its file cannot be used, so it stops nothing.
)

// Standing is what has become of a guard's rule on disk.
type Standing struct {
	State State
	// Text is the rule's wording now, and Line where it starts.
	Text string
	Line int
	// Reason says why the state is not Active.
	Reason string
}

// inForce reports whether the guard stops anything.
func (s Standing) inForce() bool { return s.State == Active || s.State == Reworded }

// Standing looks for the rule in its file. It reads only plain files, so that a hook can afford it.
func (r Rule) Standing(w *workspace.Workspace) Standing {
	var text string
	var line int
	if r.ID != "" {
		text, line = r.findInSlot(w)
	} else {
		text, line = r.findInProse(r.read(w))
	}
	switch {
	case text == "" && r.path(w) == "":
		return Standing{State: Absent, Reason: "the folder of " + r.Project + " is not known on this machine"}
	case text == "":
		return Standing{State: Lapsed, Reason: "its rule is no longer in " + r.File}
	case !sameWords(text, r.Text):
		return Standing{Reworded, text, line, "its rule was reworded to “" + sanitize.Clip(text, 200) + "”"}
	}
	return Standing{State: Active, Text: text, Line: line}
}

// path returns where the rule's file is on this machine, or "".
func (r Rule) path(w *workspace.Workspace) string {
	if inProject, found := strings.CutPrefix(r.File, r.Project+":"); found && r.Project != "" {
		top, isHere := w.ProjectDir(r.Project)
		if !isHere {
			return ""
		}
		return filepath.Join(top, inProject)
	}
	if name := withoutTilde(r.File); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, r.File)
}

func withoutTilde(name string) string {
	if inHome, found := strings.CutPrefix(name, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, inHome)
	}
	return name
}

// read returns the text of the rule's file, or "". A guard may come from anyone's clone, so only a file of prose is read.
func (r Rule) read(w *workspace.Workspace) string {
	path := r.path(w)
	info, err := os.Stat(path)
	if err != nil || !guidance.IsProse(r.File) || !info.Mode().IsRegular() || info.Size() > guidance.MaxFileBytes {
		return ""
	}
	content, _ := os.ReadFile(path)
	return textfile.Decode(content)
}

// findInSlot also finds a rule that was moved, with its markers, to another guidance file,
// and one that is still in its own file with its markers dropped.
func (r Rule) findInSlot(w *workspace.Workspace) (text string, line int) {
	for i, file := range append([]string{r.File}, change.GuidanceFiles...) {
		r.File = file
		content := r.read(w)
		parsed, damaged := slot.Parse([]byte(content))
		if damaged != nil { // Damaged markers must not make the rule look removed.
			text, line = r.findInProse(content)
		} else if found, isMarked := parsed.Find(r.ID); found.Body != "" {
			text, line = strings.TrimPrefix(found.Body, "- "), found.Open+1
		} else if isOwnFile := i == 0; isOwnFile && !isMarked {
			if unmarked, remains := parsed.FindUnmarked("- " + r.Text); remains {
				text, line = r.Text, unmarked.Open+1
			}
		}
		if text != "" {
			break
		}
	}
	return text, line
}

// findInProse finds the rule's own words, or else an instruction that is new and looks like a rewording of them.
func (r Rule) findInProse(content string) (text string, line int) {
	rules := rulesIn(content)
	at := slices.IndexFunc(rules, func(other guard.Rule) bool { return sameWords(other.Text, r.Text) })
	if at < 0 {
		at = slices.IndexFunc(rules, func(other guard.Rule) bool {
			return mayReword(r.Text, other.Text) && !slices.Contains(r.Lookalikes, hashOf(other.Text))
		})
	}
	if at < 0 {
		return "", 0
	}
	return rules[at].Text, rules[at].Line
}

// rulesIn splits a file into instructions, each with its whole wording as its text.
func rulesIn(content string) []guard.Rule {
	rules := guard.Rules(content)
	for i := range rules {
		rules[i].Text = wordingOf(rules[i])
	}
	return rules
}

// wordingOf includes the start of the block of code that an instruction introduces, which is often its substance.
func wordingOf(rule guard.Rule) string {
	const codeChars = 500
	if len(rule.Code) == 0 {
		return rule.Text
	}
	return rule.Text + " " + sanitize.Clip(strings.Join(rule.Code, "; "), codeChars)
}

// lookalikes returns the hashes of a file's other instructions that would pass for a rewording of one.
func lookalikes(text, content string) (hashes []string) {
	for _, other := range rulesIn(content) {
		if !sameWords(text, other.Text) && mayReword(text, other.Text) {
			hashes = append(hashes, hashOf(other.Text))
		}
	}
	return hashes
}

func hashOf(text string) string { return event.SourceID(plainWords(text))[:8] }

// plainWords drops what does not change a rule's meaning: case, spacing, emphasis and the full stop.
func plainWords(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "**", "")
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".。")
}

func sameWords(a, b string) bool { return plainWords(a) == plainWords(b) }

// mayReword reports whether a text has a rule's first code span, or most of its letters in order.
func mayReword(rule, text string) bool {
	if parts := strings.Split(rule, "`"); len(parts) > 2 && strings.Contains(text, "`"+parts[1]+"`") {
		return true
	}
	const leastShared = 0.5
	own := letterTriples(rule)
	other := letterTriples(text)
	shared := 0
	for triple := range own {
		if other[triple] {
			shared++
		}
	}
	return shared > 0 && float64(shared) >= leastShared*float64(len(own))
}

// letterTriples compares texts in any language, also one that has no spaces.
func letterTriples(text string) map[string]bool {
	triples := map[string]bool{}
	runes := []rune(plainWords(text))
	for i := 0; i+3 <= len(runes); i++ {
		triples[string(runes[i:i+3])] = true
	}
	return triples
}

// name is the rule's id or, for a hand-written one, FILE:LINE.
func (r Rule) name(line int) string {
	switch {
	case r.ID != "":
		return r.ID
	case line == 0:
		return r.File
	}
	return r.File + ":" + strconv.Itoa(line)
}
