package search

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"hone/internal/loop/review"
	"hone/internal/model/entry"
	"hone/internal/problem"
	"hone/internal/store/future"
	"hone/internal/store/history"
	"hone/internal/store/index"
	"hone/internal/text/tokenize"
)

const (
	// method must rise whenever terms, documents, Kinds or the built-in secret rules change.
	method = 4

	maxFileBytes = 4 << 20
	// A file that changed this recently could change again with no new timestamp, on the coarsest file systems.
	timestampPrecision = 2 * time.Second

	filePrefix  = "file/"
	rulesSource = "rules"
)

func digest(values ...any) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(values) // Plain data always encodes.
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

func edition(view *review.View) string {
	return digest(method, strings.Join(view.W.Config.SecretPatterns, "\n"), strings.Join(view.W.Config.SecretExceptions, "\n"))
}

// syncer updates the search index from the ledger and the files.
type syncer struct {
	view    *review.View
	search  *index.Search
	cutter  *tokenize.Cutter
	stamps  map[string]string
	skipped []problem.Skip
}

func (s *syncer) sync() error {
	targets := s.view.GuidanceFiles()
	listed := future.Start(func() *walker { return listFiles(s.view.W.Dir, targets) })
	err := s.search.FollowEntries(func(r *entry.Record) index.Document {
		return entryDocument(r, s.view.W.Secrets.Redact).indexed(s.cutter)
	})
	if err != nil {
		return err
	}
	s.stamps = s.search.Stamps()
	s.syncFormerRules()
	s.search.Outlines() // Ranking needs them next, and the files are still being listed.
	s.skipped = listed().skipped
	for _, f := range listed().files {
		if !s.search.Failed() && s.syncFile(f) {
			delete(s.stamps, filePrefix+f.name)
		}
	}
	for gone := range s.stamps {
		if strings.HasPrefix(gone, filePrefix) {
			s.replace(gone, "", nil)
		}
	}
	return nil
}

func (s *syncer) replace(source, stamp string, documents []document) {
	s.search.Stamp(source, stamp)
	if s.search.Failed() {
		return
	}
	indexed := make([]index.Document, len(documents))
	for i, d := range documents {
		indexed[i] = d.indexed(s.cutter)
	}
	s.search.Replace(source, indexed...)
}

// syncFormerRules covers the rules that are in no file of the workspace: former ones, and those shared in a project.
func (s *syncer) syncFormerRules() {
	var documents []document
	for _, c := range s.view.Changes {
		if c.Shared && c.Status == history.Active {
			text := s.view.W.Secrets.Redact(strings.TrimPrefix(c.Body, "- "))
			documents = append(documents, document{Kind: Rule, ID: c.ID, Text: text, Summary: text, Facets: []string{facet("id", c.ID)}})
		}
		if _, _, isRule := c.Rule(); isRule && (c.Status == history.Reverted || c.Status == history.Superseded) {
			text := s.view.W.Secrets.Redact(c.Text)
			documents = append(documents, document{
				Kind: Rule, ID: c.ID, Text: text, Summary: text, Withdrawn: string(c.Status), Facets: []string{facet("id", c.ID)},
			})
		}
	}
	if stamp := digest(documents); stamp != s.stamps[rulesSource] {
		s.replace(rulesSource, stamp, documents)
	}
}

// fileStamp is the state that a file was indexed in.
type fileStamp struct {
	Stat    string // empty if the file had just changed, so that it is read again
	Content string
	Skipped string
}

func (f fileStamp) String() string { return f.Stat + "\n" + f.Content + "\n" + f.Skipped }

func parseStamp(text string) (f fileStamp) {
	f.Stat, text, _ = strings.Cut(text, "\n")
	f.Content, f.Skipped, _ = strings.Cut(text, "\n")
	return f
}

// syncFile reports whether the file has a place in the index.
func (s *syncer) syncFile(f file) bool {
	source := filePrefix + f.name
	changed := changedAt(f.info)
	old := parseStamp(s.stamps[source])
	now := old
	stat := fmt.Sprintf("%x %s %d %d %d", hash(f.real), f.kind, f.info.Size(), f.info.ModTime().UnixNano(), changed.UnixNano())
	if stat != old.Stat {
		// This is the system's clock, not the workspace's, since it is compared with the file system's.
		now.Stat = ""
		if time.Since(changed) > timestampPrecision {
			now.Stat = stat
		}
		content, reason := s.read(f)
		if reason != "" {
			s.skipped = append(s.skipped, problem.Skip{Source: f.name, Reason: reason})
			return false
		}
		if f.name == review.Mirror {
			content = withoutMirrored(content, s.view.Settings())
		}
		written := f.info.ModTime().UTC().Truncate(24 * time.Hour)
		now.Content = digest(sha256.Sum256(content), f.kind, written.Unix())
		if now.Content != old.Content {
			var documents []document
			documents, now.Skipped = fileDocuments(f, content, written, s.view.W.Secrets)
			s.replace(source, now.String(), documents)
		} else if now != old {
			s.search.Stamp(source, now.String())
		}
	}
	if now.Skipped != "" {
		s.skipped = append(s.skipped, problem.Skip{Source: f.name, Reason: now.Skipped})
	}
	return true
}

func (s *syncer) read(f file) (content []byte, skipReason string) {
	switch {
	case s.view.W.Secrets.Redact(f.name) != f.name:
		return nil, "its name holds a secret"
	case f.info.Size() > maxFileBytes:
		return nil, fmt.Sprintf("it is over %d MB", maxFileBytes>>20)
	}
	opened, err := os.Open(f.real)
	if err != nil {
		return nil, unreadable(err)
	}
	defer opened.Close()
	if content, err = io.ReadAll(io.LimitReader(opened, maxFileBytes)); err != nil {
		return nil, unreadable(err)
	}
	return content, ""
}
