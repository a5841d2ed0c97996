package failure

import (
	"slices"
	"strings"
	"sync"

	"hone/internal/text/shell"
)

// known is a failure that programs word in several ways. It is identified by
// its kind and, where a different name needs a different fix, by that name.
type known struct {
	kind, name, label string
}

// wordings lists the ways to report one kind of failure. In a form, % stands for
// the identifying name.
type wordings struct {
	kind, label, forms string
}

const (
	missingCommand = "missing-command"
	missingModule  = "missing-module"
	missingEnv     = "missing-env"

	labelMissingCommand = "shell.command-not-found"
	labelMissingModule  = "deps.module-not-found"
	labelMissingEnv     = "config.missing-env"
)

var knownWordings = [...]wordings{
	{missingCommand, labelMissingCommand, "command not found: %|%: command not found|% command not found|%: executable file not found|" +
		"% is not recognized as|spawn % enoent|spawnsync % enoent|%: 未找到命令|cannot run program %"},
	{missingModule + " python", labelMissingModule, "no module named %"},
	{missingModule + " node", labelMissingModule, "cannot find module %|cannot find package %|can't resolve %|failed to resolve import %"},
	{missingModule + " go", labelMissingModule, "no required module provides package %|package % is not in std|" +
		"package % is not in goroot|module providing package %"},
	{missingModule + " rust", labelMissingModule, "undeclared crate or module %|unlinked crate %|unresolved import %|" +
		"can't find crate for %|no matching package named %|cannot find module or crate %"},
	{missingModule + " java", labelMissingModule, "package % does not exist"},
	{missingModule + " perl", labelMissingModule, "can't locate % in @inc"},
	{missingModule + " ruby", labelMissingModule, "cannot load such file -- %"},
	{"missing-library", "deps.library-not-found", "error while loading shared libraries: %"},
	{"missing-package", "deps.package-not-found", "satisfies the requirement %|no matching distribution found for %|" +
		"unable to locate package %|no matching version found for %"},
	{"missing-script", "config.missing-script", "missing script: %"},
	{missingEnv, labelMissingEnv, "%: unbound variable|%: parameter not set|%: parameter null or not set"},
	{"missing-symbol", "build.link-error", "undefined reference to %|undefined symbol: %"},
	{"crlf-script", "shell.bad-interpreter", "cannot execute: required file not found|^m: bad interpreter|\\r': command not found|\\r': no such file"},
	{"push-behind", "vcs.push-rejected", "(non-fast-forward)|(fetch first)"},
	{"merge-conflict", "vcs.merge-conflict", "merge conflict in "},
	{"git-identity", "vcs.missing-identity", "unable to auto-detect email|empty ident name|no email was given|please tell me who you are"},
	{"git-overwrite", "vcs.dirty-tree", "local changes to the following files would be overwritten"},
	{"git-nothing-staged", "vcs.nothing-to-commit", nothingToCommit},
	{"docker-daemon", "net.connection-refused", "cannot connect to the docker daemon|failed to connect to the docker api"},
	{"java-main-class", "runtime.class-not-found", "could not find or load main class"},
	{"missing-link-library", "build.link-error", "cannot find -l%|library not found for -l%|unable to find library -l%"},
	{"circular-import", "deps.circular-import", "due to a circular import"},
	{"undecodable-text", "runtime.encoding-error", "codec can't decode byte"},
	{"python-empty-block", "runtime.syntax-error", "expected an indented block"},
	{"go-unused-variable", "build.compile-error", "declared and not used|declared but not used"},
	{"go-assignment-count", "build.compile-error", "assignment mismatch: "},
	{"go-unused-import", "build.compile-error", "imported and not used"},
}

type knownForm struct {
	*wordings
	form  string
	pairs pairs // of the longer side of the name
}

// knownForms is split once, because every failure is checked against it.
var knownForms = sync.OnceValue(func() (all []knownForm) {
	for i := range knownWordings {
		for form := range strings.SplitSeq(knownWordings[i].forms, "|") {
			fixed, after, _ := strings.Cut(form, "%")
			if len(after) > len(fixed) {
				fixed = after
			}
			all = append(all, knownForm{&knownWordings[i], form, pairsOf(fixed)})
		}
	}
	return all
})

func (r report) knownFailure() (known, bool) {
	for _, recognise := range [...]func(report) (known, bool){report.byWording, report.byShell, report.byMissingFile, report.byNPMCode} {
		if k, ok := recognise(r); ok {
			return k, true
		}
	}
	return known{}, false
}

func (r report) byWording() (known, bool) {
	if len(r.lines) == 0 {
		return known{}, false
	}
	text := r.lines[r.at].text
	if !strings.HasSuffix(text, r.cause.message) { // the cause was on the next line
		text = r.cause.message
	}
	folded := lower(text)
	present := pairsOf(folded)
	for _, w := range knownForms() {
		if !present.hasAll(w.pairs) {
			continue
		}
		if name, ok := matchForm(text, folded, w.form); ok && !strings.HasSuffix(name, `\r`) {
			return known{w.kind, normaliseName(w.kind, name), w.label}, true
		}
	}
	if name := firstWord(r.cause.message); r.cause.reporter == "KeyError" && isVariableName(name) {
		return known{missingEnv, name, labelMissingEnv}, true
	}
	return known{}, false
}

func matchForm(text, folded, form string) (name string, ok bool) {
	before, after, named := strings.Cut(form, "%")
	if !named {
		return "", strings.Contains(folded, form)
	}
	start := strings.Index(folded, before)
	if start < 0 {
		return "", false
	}
	start += len(before)
	if after == "" {
		name = firstWord(text[start:])
	} else if length := strings.Index(folded[start:], after); length >= 0 {
		name = lastWord(text[start : start+length])
	}
	return name, name != ""
}

// normaliseName drops what varies between mentions of one thing.
func normaliseName(kind, name string) string {
	switch kind {
	case missingCommand:
		return baseName(name) // python and python3 are missing for different reasons
	case missingModule + " python":
		name, _, _ = strings.Cut(name, ".")
	case missingModule + " rust":
		name, _, _ = strings.Cut(name, "::")
	case missingModule + " node":
		if startsAny(name, "./|../") {
			return "(relative)"
		}
		if strings.HasPrefix(name, "/") || strings.Contains(name, `:\`) {
			return "(file)"
		}
		parts := strings.SplitN(name, "/", 3)
		if name[0] == '@' && len(parts) > 1 {
			return parts[0] + "/" + parts[1]
		}
		return parts[0]
	case "missing-package":
		if i := strings.IndexAny(name, "=<>~![@"); i > 0 {
			name = name[:i]
		}
		return lower(name)
	}
	return name
}

// byShell unifies how bash, dash and zsh report a file they could not use.
func (r report) byShell() (known, bool) {
	d := r.cause
	if d.reporter != shellReporter && d.reporter != "cd" {
		return known{}, false
	}
	if d.reporter == "cd" || strings.HasPrefix(d.folded, "cd: ") || strings.HasPrefix(d.shown, "cd:") {
		return known{"cd", "", "fs.no-such-file"}, containsAny(d.folded, "no such file|can't cd")
	}
	subject, problem, _ := strings.Cut(strings.TrimPrefix(d.message, "exec: "), ": ")
	if isSystemError(lower(subject)) { // zsh puts the subject last
		subject, problem = problem, subject
	}
	problem = lower(problem)
	switch {
	case problem == "not found" && !strings.Contains(subject, "/"):
		return known{missingCommand, subject, labelMissingCommand}, true
	case among(subject, "source ."):
		return known{}, false
	case problem == "permission denied" && r.isExecuted(subject):
		return known{"not-executable", "", "fs.permission-denied"}, true
	case problem == "permission denied":
		return known{"redirect-denied", "", "fs.permission-denied"}, true
	case problem == "not found", problem == "no such file or directory" && r.isExecuted(subject):
		return known{"missing-executable", "", "fs.no-such-file"}, true
	case problem == "no such file or directory", problem == "directory nonexistent", problem == "no such file":
		return known{"shell-missing-file", "", "fs.no-such-file"}, true
	case isVariableName(subject) && !containsAny(problem, "readonly|read only|expected|syntax error") && symptomOf(problem) == "": // ${NAME:?message}
		return known{missingEnv, subject, labelMissingEnv}, true
	}
	return known{}, false
}

func (r report) isExecuted(path string) bool {
	program := shell.ProgramName(path)
	return endsAny(path, ".sh|.py") || (strings.HasPrefix(path, "./") && !strings.Contains(program, ".")) ||
		slices.ContainsFunc(r.calls, func(c shell.Call) bool { return c.Program == program })
}

// byMissingFile finds the missing files whose name matters: programs and headers.
func (r report) byMissingFile() (known, bool) {
	d := r.cause
	end := strings.Index(d.folded, ": no such file or directory")
	if end < 0 {
		end = strings.Index(d.folded, " file not found")
	}
	name := lastWord(d.message[:max(end, 0)])
	switch {
	case d.severe && endsAny(name, ".h|.hpp|.hh"):
		return known{"missing-header", name, "build.missing-header"}, true
	case name != "" && among(d.reporter, "env make xargs timeout nohup nice") && !strings.ContainsAny(name, "/."):
		return known{missingCommand, name, labelMissingCommand}, true
	case d.reporter == "FileNotFoundError" && r.mentions("in _execute_child"):
		return known{missingCommand, baseName(lastWord(d.message)), labelMissingCommand}, true
	}
	return known{}, false
}

// byNPMCode identifies npm's own failures by code, which is also what people quote.
func (r report) byNPMCode() (known, bool) {
	code := errorCode(r.cause.message)
	quoted := !r.cause.severe && !r.cause.thrown && slices.ContainsFunc(r.calls, func(c shell.Call) bool { return c.Program == "npm" })
	if code == "" || (!quoted && !strings.Contains(r.cause.shown, "npm ")) {
		return known{}, false
	}
	k := known{kind: "npm " + code, label: labelOf(r.cause)}
	if k.label == unclassified {
		k.label = "deps.npm-error"
	}
	for _, l := range r.lines[r.at:] {
		for form := range strings.SplitSeq("no matching version found for %|% is not in this registry|request to % failed: cache mode", "|") {
			if name, ok := matchForm(l.text, lower(l.text), form); ok {
				k.name = normaliseName("missing-package", baseName(name))
			}
		}
	}
	return k, true
}

func (r report) mentions(phrases string) bool {
	return slices.ContainsFunc(r.lines, func(l line) bool { return containsAny(l.text, phrases) })
}
