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
	"hone/internal/store/workspace"
)

// decisionCache has a line for each pattern that review has dealt with: its id, its rule's text and its decisions as JSON.
// It is kept as text because a check needs only a few lines, and cannot afford to decode them all.
type decisionCache []byte

func docketOf(view *review.View) (decisionCache, error) {
	decided, err := decisionsByPattern(view)
	var lines []byte
	for id, made := range decided {
		encoded, _ := json.Marshal(made) // Plain data always encodes.
		lines = fmt.Appendf(lines, "\n%s\t%s\t%s", id, strings.Join(strings.Fields(made.Rule.Text), " "), encoded)
	}
	return lines, err
}

func decode(line []byte) (made decisions) {
	_ = json.Unmarshal(line[bytes.LastIndexByte(line, '\t')+1:], &made) // docketOf wrote it.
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

// basis is what a kept docket was worked out from.
type basis struct {
	Decisions, Groupings int64
	// Files are those that hold rules. Digest covers their content, and whatever else the view looks at.
	Files  []string
	Digest string
}

// cachedDecisions opens a view only if a decision, the grouping, a rule's file or the setting has changed since the last time.
func cachedDecisions(w *workspace.Workspace, key, setting string, open func() (*review.View, error)) (decisionCache, error) {
	header, lines, _ := bytes.Cut(w.Index.CachedBytes(key), []byte{0})
	was := basis{Files: review.RuleFiles(nil)}
	_ = json.Unmarshal(header, &was) // With none, the digest differs.
	sum := sha256.New()
	fmt.Fprintln(sum, setting, w.Config.SecretPatterns, w.Config.SecretExceptions)
	for _, file := range was.Files {
		content, _ := os.ReadFile(filepath.Join(w.Dir, file))
		fmt.Fprintf(sum, "%s %d %s", file, len(content), content)
	}
	digest := fmt.Sprintf("%x", sum.Sum(nil))
	marks := w.Index.Marks()
	if was.Digest == digest && was.Decisions == marks.Decisions && was.Groupings == marks.Groupings {
		return lines, nil
	}
	view, err := open()
	if err != nil {
		return nil, err
	}
	if lines, err = docketOf(view); err != nil {
		return nil, err
	}
	// The digest is from before the view read the files, so an edit in between makes the next call start again.
	marks = w.Index.Marks()
	header, _ = json.Marshal(basis{marks.Decisions, marks.Groupings, review.RuleFiles(view.Records), digest})
	w.Index.CacheBytes(key, slices.Concat(header, []byte{0}, lines))
	return lines, nil
}
