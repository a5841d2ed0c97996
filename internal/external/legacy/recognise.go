package legacy

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"hone/internal/text/textfile"
)

// Format is a kind of file that an older system wrote.
type Format string

// The formats.
const (
	Trail       Format = "learning trail"
	Bus         Format = "learning bus"
	Preferences Format = "preferences"
	Draft       Format = "skill"
	Logs        Format = "JSONL log"
	Registry    Format = "skill registry"
	Store       Format = "learnings store"
	Candidates  Format = "simplify_and_harden summary"
)

// TrailName is the file in which self-improvement-llm keeps nearly everything.
const TrailName = ".learning-trail.json"

// FormatAt tells a file's format from its name and its folders, or gives "".
// With anyFolder a telling name is enough, as for the folder that the user named.
func FormatAt(slashed string, anyFolder bool) Format {
	slashed = "/" + strings.ToLower(slashed)
	name := path.Base(slashed)
	folder := path.Dir(slashed)
	in := func(end string) bool { return strings.HasSuffix(folder, "/"+end) }
	jsonlLogs := []string{"errors.jsonl", "corrections.jsonl", "best_practices.jsonl", "knowledge_gaps.jsonl"}
	storeFiles := []string{
		"errors.json", "recoveries.json", "sessions.json", "performance.json", "active_learnings.json", "archive.json",
	}
	switch {
	case name == TrailName || name == TrailName[1:]:
		return Trail
	case name == "bus.json" && in("memory/agents"):
		return Bus
	case name == "preferences.json" && (anyFolder || in("memory")):
		return Preferences
	case name == "skills_registry.json":
		return Registry
	case name == "skill.md" && slices.Contains([]string{".skill-drafts", "skills-generated"}, path.Base(path.Dir(folder))),
		path.Ext(name) == ".md" && name != "readme.md" && in("memory/skills"):
		return Draft
	case slices.Contains(jsonlLogs, name) && (anyFolder || in("self-improving")):
		return Logs
	case slices.Contains(storeFiles, name) && (anyFolder || in("learnings")):
		return Store
	}
	return ""
}

var jsonKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([a-z_]+)"\s*:`) })

// FormatOf tells the format of a file that was renamed or moved from how it starts, or gives "".
func FormatOf(content []byte) Format {
	text := textfile.Decode(content)
	first := newScanner(text, nil).next()
	const openingBytes = 8 << 10
	keys := map[string]bool{}
	for _, match := range jsonKey().FindAllStringSubmatch(text[:min(len(text), openingBytes)], -1) {
		keys[match[1]] = true
	}
	isObject := first == '{'
	isArray := first == '['
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return keys[name] })
	}
	switch {
	case isObject && (hasAny("entries", "last_cycle", "watchlist") || (keys["changes"] && keys["hypothesis"])):
		return Trail
	case isObject && keys["skills"] && (keys["trigger"] || keys["description"]):
		return Registry
	case isObject && keys["timestamp"] && ((keys["command"] && keys["error"]) || hasAny("wrong", "practice", "outdated")):
		return Logs
	case isArray &&
		(hasAny("error_message", "recovery_method", "success_patterns", "metric_type") || (keys["content"] && keys["date"])):
		return Store
	case isArray && keys["summary"] && keys["logged"]:
		return Trail
	case strings.Contains(text, "learning_loop") && strings.Contains(text, "candidates") && strings.Contains(text, "pattern_key"):
		return Candidates
	}
	return ""
}

// Read reads one file, in any common encoding.
func (r Reader) Read(format Format, slashed string, content []byte) Contents {
	var c Contents
	text := textfile.Decode(content)
	switch format {
	case Trail:
		r.trail(text, &c)
	case Bus:
		r.bus(text, &c)
	case Preferences:
		r.preferences(text, &c)
	case Draft:
		r.draft(slashed, text, &c)
	case Logs:
		r.logs(strings.ToLower(path.Base(slashed)), text, &c)
	case Registry:
		r.registry(text, &c)
	case Store:
		r.store(text, &c)
	case Candidates:
		r.candidates(text, &c)
	}
	byLine := func(a, b Remark) int { return a.Line - b.Line }
	slices.SortStableFunc(c.Skipped, byLine)
	slices.SortStableFunc(c.Warnings, byLine)
	return c
}
