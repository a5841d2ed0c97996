package review

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/config"
	"hone/internal/model/entry"
	"hone/internal/model/pattern"
	"hone/internal/store/fsutil"
)

// packageSigns are the files that make a folder a package of its own.
var packageSigns = []string{
	change.Agents, change.Claude,
	"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "pom.xml", "build.gradle", "build.gradle.kts",
	"composer.json", "Gemfile", "mix.exs", "pubspec.yaml", "Package.swift",
}

// scopeOf is where a pattern's lesson holds: the one project that it was learned in, and the one package of that.
func (v *View) scopeOf(p pattern.Pattern) (scope change.Scope) {
	if v.W.Config.Kind == config.Personal {
		for _, stored := range p.Projects() {
			switch name := v.W.Projects.Name(stored); {
			case scope.Project == "":
				scope.Project = name
			case name != "" && !strings.EqualFold(name, scope.Project):
				return change.Scope{}
			}
		}
	}
	folder := commonFolder(p)
	if folder == "" {
		return scope
	}
	if top, found := v.W.ProjectDir(scope.Project); found {
		scope.Package = packageAt(top, folder)
	}
	return scope
}

// commonFolder is the innermost folder that holds those of all the entries.
func commonFolder(p pattern.Pattern) string {
	if len(p.Entries) == 0 || !filepath.IsLocal(p.Entries[0].Folder) {
		return ""
	}
	common := p.Entries[0].Folder
	for _, record := range p.Entries {
		for !strings.HasPrefix(record.Folder+"/", common+"/") {
			if common = path.Dir(common); common == "." {
				return ""
			}
		}
	}
	return common
}

// packageAt returns the package that holds a folder of a project, or "" if only the project does.
func packageAt(top, folder string) string {
	for ; folder != "."; folder = path.Dir(folder) {
		isHere := func(sign string) bool { return fsutil.Exists(filepath.Join(top, folder, sign)) }
		if !isHidden(folder) && slices.ContainsFunc(packageSigns, isHere) {
			return folder
		}
	}
	return ""
}

// isHidden reports whether a folder is a tool's, such as .claude or node_modules/x, and so no package of the project.
func isHidden(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || part == "node_modules"
	})
}

// scopeOfRule gives a rule's project its present name.
func (v *View) scopeOfRule(r *change.Record) change.Scope {
	return change.Scope{Project: v.W.Projects.Name(r.Project), Package: r.Package}
}

// outgrown reports whether a rule's lesson has since been seen where the rule does not reach.
// Such a lesson is proposed again, for the wider scope.
func (v *View) outgrown(r *change.Record, p pattern.Pattern) bool {
	if r.Scope() == (change.Scope{}) {
		return false
	}
	// What was known when the rule was made is no reason to widen it.
	since := p.Where(func(e *entry.Record) bool { return e.Counter > r.Opened.Counter })
	return slices.ContainsFunc(since.Entries, func(e *entry.Record) bool {
		inOtherProject := r.Project != "" && e.Project != "" && !v.W.Projects.Same(e.Project, r.Project)
		inOtherFolder := e.Folder != "" && !(change.Scope{Package: r.Package}).Includes(change.Scope{Package: e.Folder})
		return inOtherProject || inOtherFolder
	})
}
