package guard

import (
	"path"
	"slices"
	"strings"
)

// writtenFiles returns the files that a program changes because they are named in its arguments.
// What a generator or a script writes is not seen, so a rule against editing generated files lets them be generated.
func (v invocation) writtenFiles() []string {
	files := v.arguments()
	switch {
	case v.onlyLooks(), v.is("git rm") && v.has("--cached"):
		return nil
	case among(v.program, "tee rm unlink touch truncate"), v.is("git rm"):
		return files
	case v.program == "sed" && v.has("--in-place"):
		return editedFiles(files, v.has("--expression --file"))
	case v.program == "perl" && v.has("-i"):
		return editedFiles(files, v.has("-e -E"))
	case among(v.program, "cp rsync ln") && len(files) > 1:
		return destinations(files)
	case (v.program == "mv" || v.is("git mv")) && len(files) > 1:
		return slices.Concat(files[:len(files)-1], destinations(files))
	case v.program == "apply_patch":
		return PatchedFiles(v.input + "\n" + strings.Join(v.words[1:], "\n"))
	}
	return nil
}

// editedFiles drops the script from the operands of sed or perl, and the empty suffix that BSD's sed needs.
func editedFiles(operands []string, scriptIsFlag bool) []string {
	if len(operands) > 0 && operands[0] == "" {
		operands = operands[1:]
	}
	if len(operands) > 0 && !scriptIsFlag {
		operands = operands[1:]
	}
	return operands
}

// destinations returns where a copy puts its files. The last operand is taken for a folder if it is written as one.
func destinations(operands []string) (files []string) {
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if len(sources) == 1 && target != "." && !strings.HasSuffix(target, "/") {
		return []string{target}
	}
	for _, source := range sources {
		files = append(files, path.Join(target, path.Base(source)))
	}
	return files
}

// PatchedFiles returns the files that the input of an apply_patch tool changes, for Call.Writes.
func PatchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, prefix := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, found := strings.CutPrefix(line, prefix); found {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// committedFiles returns the files that the call stages or commits, from the root.
func (p *Parsed) committedFiles() (files []string) {
	unstaged := false
	for _, c := range p.commands {
		git := c.innermost()
		switch {
		case git.onlyLooks():
		case git.is("git reset"), git.is("git restore"), git.is("git rm"):
			unstaged = true // What is staged now no longer tells what a commit would hold.
		case git.is("git add"):
			files = append(files, p.addedFiles(git)...)
		case git.is("git commit") && len(git.arguments()) > 0:
			files = append(files, p.namedFiles(git)...)
		case git.is("git commit") && !unstaged:
			files = append(files, p.allFromRoot(p.repository(git.dir).Staged)...)
			if git.has("--all") {
				files = append(files, p.allFromRoot(p.repository(git.dir).Modified)...)
			}
		}
	}
	return files
}

func (p *Parsed) namedFiles(git invocation) (files []string) {
	for _, name := range git.arguments() {
		if !isExclusion(name) {
			files = append(files, p.resolve(git.dir, name))
		}
	}
	return files
}

// addedFiles returns what `git add` names, and the changed files in the folders that it names.
func (p *Parsed) addedFiles(git invocation) []string {
	named := p.namedFiles(git)
	if slices.ContainsFunc(git.arguments(), isExclusion) {
		return named
	}
	state := p.repository(git.dir)
	changed := state.Modified
	if !git.has("--update") {
		changed = slices.Concat(changed, state.Untracked)
	}
	addsAll := len(named) == 0 && git.has("--all --update")
	files := slices.Clone(named)
	for _, file := range p.allFromRoot(changed) {
		holdsFile := func(folder string) bool { return folder == "." || matchesOrContains(folder, file) }
		if addsAll || slices.ContainsFunc(named, holdsFile) {
			files = append(files, file)
		}
	}
	return files
}

func isExclusion(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":!") || strings.HasPrefix(pathspec, ":^") || strings.HasPrefix(pathspec, ":(exclude")
}

func (p *Parsed) allFromRoot(names []string) (files []string) {
	for _, name := range names {
		files = append(files, p.fromRoot(slashed(name)))
	}
	return files
}
