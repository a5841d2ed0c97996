package change

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"hone/internal/text/sanitize"
)

// ProjectsFolder holds, in a personal workspace, one file of rules for each project.
const ProjectsFolder = "projects"

// ProjectFile is the file for a project's rules. Names that differ by more than case get
// different files, and no name leads out of the folder.
func ProjectFile(project string) string {
	var name strings.Builder
	for i, c := range strings.ToLower(project) {
		isPlain := unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_'
		switch {
		case isPlain || (c == '.' && i > 0):
			name.WriteRune(c)
		case c == '/':
			name.WriteByte('+')
		default:
			for _, b := range []byte(string(c)) {
				fmt.Fprintf(&name, "%%%02x", b)
			}
		}
	}
	return ProjectsFolder + "/" + name.String() + ".md"
}

// IsProjectFile reports whether a path from the workspace is that of a project's rules.
func IsProjectFile(name string) bool {
	return path.Dir(name) == ProjectsFolder && path.Ext(name) == ".md"
}

// Scope is where a rule holds. The zero Scope is everywhere.
type Scope struct {
	Project string
	// Package is a folder of the project, from its top.
	Package string
}

// Includes reports whether a rule of this scope holds throughout another.
func (s Scope) Includes(other Scope) bool {
	inProject := s.Project == "" || strings.EqualFold(s.Project, other.Project)
	inPackage := s.Package == "" || strings.HasPrefix(other.Package+"/", s.Package+"/")
	return inProject && inPackage
}

// Prefix is the words that limit a rule to the scope, in a file that is read more widely.
func (s Scope) Prefix() string {
	if s == (Scope{}) {
		return ""
	}
	return "In " + sanitize.Rule(strings.Trim(s.Project+"/"+s.Package, "/")) + ": "
}

// Strip returns a rule's text without any prefix that names the scope or a part of it.
func (s Scope) Strip(text string) string {
	for _, named := range []Scope{s, {Project: s.Project}, {Package: s.Package}} {
		text = strings.TrimPrefix(text, named.Prefix())
	}
	return text
}

// Scope is where the proposal's rule holds.
func (p *Proposal) Scope() Scope { return Scope{p.Project, p.Package} }

// Lesson is the proposal's text without the words that name its scope.
func (p *Proposal) Lesson() string { return p.Scope().Strip(p.Text) }

// SharedTarget is what a file in a project's own repository is called in the personal workspace.
func SharedTarget(project, file string) string { return project + ":" + file }
