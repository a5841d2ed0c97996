package check

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/internal/loop/review"
	"hone/internal/store/index"
	"hone/internal/store/workspace"
)

// decisionCache has a line for each pattern that review has dealt with: its id, its rule's text and its decisions as JSON.
// It is kept as text because a check needs only a few lines, and cannot afford to decode them all.
type decisionCache []byte

func encodeDecisions(view *review.View) (decisionCache, error) {
	decided, err := decisionsByPattern(view)
	var lines []byte
	for id, made := range decided {
		encoded, _ := json.Marshal(made) // Plain data always encodes.
		lines = fmt.Appendf(lines, "\n%s\t%s\t%s", id, strings.Join(strings.Fields(made.Rule.Text), " "), encoded)
	}
	return lines, err
}

func decode(line []byte) (made decisions) {
	_ = json.Unmarshal(line[bytes.LastIndexByte(line, '\t')+1:], &made) // encodeDecisions wrote it.
	return made
}

// on returns the decisions about a pattern.
func (k decisionCache) on(pattern string) decisions {
	_, rest, _ := bytes.Cut(k, []byte("\n"+pattern+"\t"))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return decode(line)
}

// naming yields, by pattern, the rules that may name one of the commands.
func (k decisionCache) naming(commands []string) iter.Seq2[string, rule] {
	return func(yield func(string, rule) bool) {
		for line := range bytes.Lines(k) {
			id, rest, _ := bytes.Cut(line, []byte("\t"))
			text, _, _ := bytes.Cut(rest, []byte("\t"))
			names := slices.ContainsFunc(commands, func(name string) bool { return len(text) > 0 && bytes.Contains(text, []byte(name)) })
			if names && !yield(string(id), decode(line).Rule) {
				return
			}
		}
	}
}

// cachedDecisions opens a view only if a decision, the grouping, a rule's file or the commit has changed since the last time.
func cachedDecisions(w *workspace.Workspace, name, commit string, open func() (*review.View, error)) (decisionCache, error) {
	marks := w.Index.Marks()
	files, err := index.Cached(w.Index, index.NewKey("rule files", marks.Decisions), func() ([]string, error) {
		records, err := w.Index.Records()
		return review.RuleFiles(records), err
	})
	if err != nil {
		return nil, err
	}
	// The files are hashed before the view reads them, so an edit in between makes the next call start again.
	contents := sha256.New()
	for _, file := range files {
		content, _ := os.ReadFile(filepath.Join(w.Dir, file))
		fmt.Fprintf(contents, "%s %d %s", file, len(content), content)
	}
	key := index.NewKey(name, commit, marks.Decisions, marks.Groupings, contents.Sum(nil),
		w.Config.SecretPatterns, w.Config.SecretExceptions)
	return index.Cached(w.Index, key, func() (decisionCache, error) {
		view, err := open()
		if err != nil {
			return nil, err
		}
		return encodeDecisions(view)
	})
}
