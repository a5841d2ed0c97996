// Package learnings reads the Markdown logs that agents keep in a .learnings
// folder. Few logs follow the template closely, so the parser goes by shape:
// it marks code and comments, outlines the headings, cuts the outline into one
// block an entry, and reads each block's labelled parts.
package learnings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"hone/internal/model/entry"
	"hone/internal/text/textfile"
)

// Folder is the name of the folder that holds the logs.
const Folder = ".learnings"

// Skip is a remark about one line of a log. Lines count from 1.
type Skip struct {
	Line   int
	Reason string
	// Boilerplate marks a template, an example or a heading, which holds nothing of the user's.
	Boilerplate bool
}

// Result is what a log holds. Each list is in the order of the file.
type Result struct {
	Entries  []entry.Entry
	Skipped  []Skip // what looks like an entry and is not
	Warnings []Skip // doubts about an entry that was read
}

// IsLog reports whether fileName is the log of learnings, errors or feature requests.
func IsLog(fileName string) bool {
	_, ok := logKind(fileName)
	return ok
}

// IsArchive reports whether a path below a .learnings folder is that of older entries: a log with more to its name, such
// as ERRORS-OLD.md, or a Markdown file that is called an archive or lies in one.
func IsArchive(name string) bool {
	name = strings.ToLower(name)
	isMarkdown := path.Ext(name) == ".md" || path.Ext(name) == ".markdown"
	return isMarkdown && archiveName().MatchString(name) && !specimenName().MatchString(name)
}

var (
	archiveName  = pattern(`archiv|归档|(?:^|/)old/|(?:^|[/_. -])(?:learning|error|feature[_ -]?request)s?[_. -]`)
	specimenName = pattern(`template|example|sample|readme|index|模板|示例`)
)

// logKind gives the kind of an entry that does not state its own.
func logKind(fileName string) (kind entry.Kind, isLog bool) {
	name := strings.ToLower(path.Base(strings.ReplaceAll(fileName, `\`, "/")))
	extension := path.Ext(name)
	markdown := extension == ".md" || extension == ".markdown"
	stem := strings.TrimSuffix(normalise(strings.TrimSuffix(name, extension)), "s")
	switch {
	case strings.HasPrefix(stem, "error"):
		return entry.Error, markdown && stem == "error"
	case strings.HasPrefix(stem, "feature"):
		return entry.Feature, markdown && (stem == "featurerequest" || stem == "feature")
	default:
		return entry.Learning, markdown && stem == "learning"
	}
}

// Parse reads one log in any common encoding. It leaves each entry's ID, Label,
// Session and Imported.File to the caller.
func Parse(fileName string, data []byte) Result {
	var result Result
	lines := scanLines(textfile.Decode(data), &result)
	kind, _ := logKind(fileName)
	for _, b := range splitBlocks(lines, &result) {
		readEntry(b, kind, &result)
	}
	byLine := func(a, b Skip) int { return cmp.Compare(a.Line, b.Line) }
	slices.SortStableFunc(result.Skipped, byLine)
	slices.SortStableFunc(result.Warnings, byLine)
	return result
}

func (r *Result) skip(line int, reason string) {
	r.Skipped = append(r.Skipped, Skip{Line: line, Reason: reason})
}

func (r *Result) skipBoilerplate(line int, reason string) {
	r.Skipped = append(r.Skipped, Skip{Line: line, Reason: reason, Boilerplate: true})
}

func (r *Result) warn(line int, reason string) {
	r.Warnings = append(r.Warnings, Skip{Line: line, Reason: reason})
}
