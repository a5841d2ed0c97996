package review

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/text/similarity"
	"hone/internal/text/textfile"
)

// passage is a paragraph or list item of a guidance file.
type passage struct {
	place, text string
	profile     similarity.Profile
	isCode      bool
}

// prose is the guidance that hone did not write.
type prose []passage

// GuidanceFiles lists the usual guidance files and every other that a change went to.
func (v *View) GuidanceFiles() (names []string) {
	targets := slices.Concat(change.GuidanceFiles, v.W.Editor.ProjectFiles())
	for _, s := range v.Changes {
		if !s.Shared && !slices.Contains(targets, s.Edits[0].Path) {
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
			if dir != "." || !v.holdsScopedRules(filepath.ToSlash(file.name)) {
				all = append(all, v.passages(file.name, file.content)...)
			}
		}
		v.prose[dir] = all
	}
	return all
}

// holdsScopedRules reports whether a file of the workspace is read only in one project or package.
func (v *View) holdsScopedRules(name string) bool {
	return v.W.Editor.IsProjectFile(name) || (v.W.Config.Kind == config.Project && packageOfFile(name) != "")
}

// proseFor is the guidance that the agent reads throughout a scope.
func (v *View) proseFor(scope change.Scope) prose {
	all := slices.Clone(v.proseIn("."))
	if name := change.ProjectFile(scope.Project); scope.Project != "" && v.W.Editor.KeepsProjectFiles() {
		if _, read := v.prose[name]; !read {
			content, _ := v.W.Editor.OnDisk(name)
			v.prose[name] = v.passages(name, content)
		}
		all = append(all, v.prose[name]...)
	}
	for _, dir := range v.scopeFolders(scope) {
		all = append(all, v.proseIn(dir)...)
	}
	return all
}

// scopeFolders lists the folders, other than the workspace, whose instruction files hold in a scope.
func (v *View) scopeFolders(scope change.Scope) (dirs []string) {
	top := "."
	if scope.Project != "" {
		var found bool
		if top, found = v.W.ProjectDir(scope.Project); !found {
			return nil
		}
		dirs = append(dirs, top)
	}
	for folder := scope.Package; filepath.IsLocal(folder) && folder != "."; folder = path.Dir(folder) {
		dirs = append(dirs, filepath.Join(top, folder))
	}
	return dirs
}

func (v *View) scopeOfEntry(record *entry.Record) change.Scope {
	return v.scopeOf(pattern.Pattern{Entries: []*entry.Record{record}})
}

// importFolder is where the guidance lies beside the log that an entry was imported from, or ".".
func importFolder(record *entry.Record) string {
	if record.Imported == nil {
		return "."
	}
	return filepath.Dir(filepath.Dir(record.Imported.File))
}

// hasOutsideProse reports whether proseAbout reads files that the view's CacheKeys do not cover.
func (v *View) hasOutsideProse(record *entry.Record) bool {
	return importFolder(record) != "." || len(v.scopeFolders(v.scopeOfEntry(record))) > 0
}

// proseAbout is the guidance that the agent read where an entry was made.
func (v *View) proseAbout(record *entry.Record) prose {
	all := v.proseFor(v.scopeOfEntry(record))
	if dir := importFolder(record); dir != "." {
		all = append(all, v.proseIn(dir)...)
	}
	return all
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
		followsText := before != "" && before[0] != '#'
		startsBlock := strings.ContainsAny(text[:1], "#-*+|>0123456789")
		isCode := file.InFence(number)
		if followsText && !startsBlock && isCode == all[len(all)-1].isCode {
			all[len(all)-1].text += " " + text
			continue
		}
		all = append(all, passage{place: fmt.Sprintf("%s:%d", name, number), text: text, isCode: isCode})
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

// contradicts returns where the opposite of a lesson is said, or "". A block of code is an example, and says nothing.
func (all prose) contradicts(text string) string {
	profile := similarity.Of(text)
	return all.place(func(p passage) bool { return !p.isCode && similarity.Contradicts(p.profile, profile) })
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
