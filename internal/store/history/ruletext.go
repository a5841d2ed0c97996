package history

import (
	"bytes"
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/index"
	"hone/internal/text/textdiff"
)

// readFromHead reports whether HEAD holds the change, even edited or in part. It sets Body, Edited and OnDisk.
func (r *Reader) readFromHead(s *ChangeState) (present bool, err error) {
	if path, rule, isRule := s.Rule(); isRule {
		if s.Body, err = r.body(path, rule); s.Body == "" && err == nil && s.Applied != nil {
			path, err = r.findMovedRule(s, path, rule)
		}
		if s.Body == "" {
			return false, err
		}
		s.Edited = !slot.SameRule(s.Body, rule.To)
		s.OnDisk = r.diskEdit(s, path)
		return true, err
	}
	whole := true
	for _, edit := range s.Edits {
		content, err := r.file(edit.Path)
		if err != nil {
			return false, err
		}
		all, some := textdiff.Applied(content, edit.Hunks)
		whole = whole && all
		present = present || some || all
	}
	s.Edited = present && !whole
	return present, nil
}

// findMovedRule finds a rule whose file was renamed, or which was moved with its markers to
// another guidance file, and puts the new path in the state's record.
func (r *Reader) findMovedRule(s *ChangeState, from string, rule slot.Edit) (string, error) {
	places := change.GuidanceFiles
	if linked, err := r.w.Editor.Resolve(from); err == nil {
		places = append([]string{linked}, places...)
	}
	if r.committed[from] == nil {
		renamed, err := r.filesWithBlocks()
		if err != nil {
			return from, err
		}
		places = slices.Concat(places, renamed)
	}
	for _, place := range places {
		if _, err := r.file(place); err != nil {
			return from, err
		}
		if r.parsed[place] == nil {
			continue
		}
		if found, _ := r.parsed[place].Find(rule.ID); found.Body != "" {
			moved := *s.Record
			moved.Target = place
			moved.Edits = slices.Clone(moved.Edits)
			for i := range moved.Edits {
				if moved.Edits[i].Path == from {
					moved.Edits[i].Path = place
				}
			}
			s.Record = &moved
			s.Body = found.Body
			return place, nil
		}
	}
	return from, nil
}

// bodyOnDisk is what a slot holds in the work tree. A file with damaged markers is not readable.
func (r *Reader) bodyOnDisk(name, id string) (body string, readable bool) {
	if _, read := r.onDisk[name]; !read {
		switch content, err := r.w.Editor.OnDisk(name); {
		case err != nil:
			r.onDisk[name] = nil
		case r.parsed[name] != nil && bytes.Equal(content, r.committed[name]):
			r.onDisk[name] = r.parsed[name]
		default:
			r.onDisk[name], _ = slot.Parse(content)
		}
	}
	if r.onDisk[name] == nil {
		return "", false
	}
	found, _ := r.onDisk[name].Find(id)
	return found.Body, true
}

func (r *Reader) file(name string) (content []byte, err error) {
	if _, read := r.committed[name]; !read {
		r.committed[name], err = r.atHead(r.w.Editor.RepoPath(name))
		r.parsed[name], _ = slot.Parse(r.committed[name])
	}
	return r.committed[name], err
}

// atHead keeps a file's content in the index, since it takes a git process to read a packed object.
func (r *Reader) atHead(path string) ([]byte, error) {
	return index.Cached(r.w.Index, index.NewKey(r.w.CachePrefix+"committed "+path, r.head), func() ([]byte, error) {
		_, content, err := r.w.Repo.ReadFile(r.head, path)
		return content, err
	})
}

func (r *Reader) body(name string, rule slot.Edit) (string, error) {
	content, err := r.file(name)
	if file := r.parsed[name]; file != nil {
		found, _ := file.Find(rule.ID)
		return found.Body, err
	}
	// Damaged markers must not make every rule in the file look removed.
	if strings.Contains(string(content), rule.To) {
		return rule.To, err
	}
	return "", err
}
