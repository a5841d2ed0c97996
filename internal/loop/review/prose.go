package review

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/entry"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/text/similarity"
	"hone/internal/text/textfile"
)

// passage is a paragraph or list item of a guidance file.
type passage struct {
	place, text string
	profile     similarity.Profile
}

// prose is the guidance that hone did not write.
type prose []passage

// GuidanceFiles lists the usual guidance files and every other that a change went to.
func (v *View) GuidanceFiles() (names []string) {
	targets := slices.Clone(change.GuidanceFiles)
	for _, s := range v.Changes {
		if !slices.Contains(targets, s.Edits[0].Path) {
			targets = append(targets, s.Edits[0].Path)
		}
	}
	for _, target := range targets {
		if name, err := v.W.Editor.Resolve(target); err == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// otherGuidance matches where people and other tools put lessons, though hone does not.
var otherGuidance = []string{
	".github/copilot-instructions.md", ".claude/CLAUDE.md", ".claude/rules/*.md", ".cursorrules", ".cursor/rules/*.mdc", "GEMINI.md",
}

type proseFile struct {
	name    string
	content []byte
}

// proseFiles reads the guidance of a folder, which is "." for the workspace's own.
func (v *View) proseFiles(dir string) (files []proseFile) {
	folder := guidance.Editor{Dir: dir}
	if rest, inHome := strings.CutPrefix(dir, "~"); inHome {
		home, _ := os.UserHomeDir()
		folder.Dir = home + rest
	} else if !filepath.IsAbs(dir) {
		folder.Dir = filepath.Join(v.W.Dir, dir)
	}
	names := slices.Clone(change.GuidanceFiles)
	if dir == "." {
		names = v.GuidanceFiles()
	}
	for _, glob := range otherGuidance {
		found, _ := fs.Glob(os.DirFS(folder.Dir), glob) // It fails only on a malformed pattern.
		names = append(names, found...)
	}
	for _, name := range names {
		content, _ := folder.OnDisk(name)
		files = append(files, proseFile{filepath.Join(dir, name), content})
	}
	return files
}

func (v *View) proseIn(dir string) prose {
	all, read := v.prose[dir]
	if !read {
		for _, file := range v.proseFiles(dir) {
			all = append(all, v.passages(file.name, file.content)...)
		}
		v.prose[dir] = all
	}
	return all
}

// folderOf is where the guidance lies beside the log that an entry was imported from, or ".".
func folderOf(record *entry.Record) string {
	if record.Imported == nil {
		return "."
	}
	return filepath.Dir(filepath.Dir(record.Imported.File))
}

// proseAbout adds that guidance to the workspace's own.
func (v *View) proseAbout(record *entry.Record) prose {
	if dir := folderOf(record); dir != "." {
		return slices.Concat(v.proseIn("."), v.proseIn(dir))
	}
	return v.proseIn(".")
}

func (v *View) passages(name string, content []byte) (all prose) {
	file, err := slot.Parse([]byte(textfile.Decode(content)))
	if err != nil {
		return nil // Planning a change to the file reports the damage.
	}
	lines := file.Prose()
	for _, rule := range file.Slots {
		// A rule from another ledger is as good as the user's own text.
		if rule.Body != "" && v.Records.Find(rule.ID) == nil {
			lines[rule.Open+1] = rule.Body
		}
	}
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		text := lines[number]
		before := lines[number-1]
		if before != "" && before[0] != '#' && !strings.ContainsAny(text[:1], "#-*+|>0123456789") {
			all[len(all)-1].text += " " + text
			continue
		}
		all = append(all, passage{place: fmt.Sprintf("%s:%d", name, number), text: text})
	}
	for i := range all {
		all[i].profile = v.profileOf(all[i].text)
	}
	return all
}

// place returns where the first passage that passes a test is, or "".
func (all prose) place(test func(passage) bool) string {
	if at := slices.IndexFunc(all, test); at >= 0 {
		return all[at].place
	}
	return ""
}

// states returns where a lesson is given already, or "".
func (all prose) states(text string) string {
	profile := similarity.Of(text)
	plain := strings.ToLower(strings.TrimRight(text, ".。"))
	return all.place(func(p passage) bool {
		return similarity.Covers(p.profile, profile) || (len(plain) > 20 && strings.Contains(strings.ToLower(p.text), plain))
	})
}

// contradicts returns where the opposite of a lesson is said, or "".
func (all prose) contradicts(text string) string {
	profile := similarity.Of(text)
	return all.place(func(p passage) bool { return similarity.Contradicts(p.profile, profile) })
}

// covers returns where a rule stands that was written from an entry's fix or summary, or cites its old id; or "".
func (all prose) covers(record *entry.Record) string {
	texts := []string{record.Fix}
	if record.Kind != entry.Error { // An error's text describes the failure, not the remedy.
		texts = append(texts, record.Text)
	}
	for _, text := range texts {
		if place := all.states(text); place != "" {
			return place
		}
	}
	return all.place(func(p passage) bool {
		return slices.ContainsFunc(record.Aliases, func(alias string) bool { return len(alias) > 8 && strings.Contains(p.text, alias) })
	})
}
