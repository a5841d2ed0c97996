package history

import (
	"slices"
	"strings"

	"hone/internal/model/change"
	"hone/internal/model/slot"
	"hone/internal/store/guidance"
	"hone/internal/store/index"
)

// filesWithBlocks lists the workspace's files at HEAD that have hone's block.
func (r *Reader) filesWithBlocks() ([]string, error) {
	return index.Cached(r.w.Index, index.NewKey(r.w.CachePrefix+"files with blocks", r.head), func() ([]string, error) {
		folder := r.w.Editor.RepoPath("")
		paths, err := r.w.Repo.FilesContaining(r.head, slot.BeginMarker, folder, guidance.ProsePatterns())
		for i := range paths {
			paths[i] = strings.TrimPrefix(paths[i], folder+"/")
		}
		return paths, err
	})
}

// WithCopies adds to some edits the removal of every other copy of a rule that they take out.
// A rename that is merged with an edit of the old file leaves such copies.
func (r *Reader) WithCopies(edits []change.Edit) ([]change.Edit, error) {
	var removed []string
	for _, edit := range edits {
		for _, rule := range edit.Slots {
			if rule.To == "" {
				removed = append(removed, rule.ID)
			}
		}
	}
	if len(removed) == 0 {
		return edits, nil
	}
	names, err := r.filesWithBlocks()
	if err != nil {
		return nil, err
	}
	edits = slices.Clone(edits)
	for _, name := range names {
		if _, err := r.file(name); err != nil {
			return nil, err
		}
		for _, id := range removed {
			if body, _ := r.body(name, slot.Edit{ID: id}); body != "" {
				edits = withRemoval(edits, name, slot.Edit{ID: id, From: body})
			}
		}
	}
	return edits, nil
}

func withRemoval(edits []change.Edit, path string, removal slot.Edit) []change.Edit {
	at := slices.IndexFunc(edits, func(edit change.Edit) bool { return edit.Path == path })
	if at < 0 {
		return append(edits, change.Edit{Path: path, Slots: []slot.Edit{removal}})
	}
	if !slices.ContainsFunc(edits[at].Slots, func(rule slot.Edit) bool { return rule.ID == removal.ID }) {
		edits[at].Slots = append(slices.Clone(edits[at].Slots), removal)
	}
	return edits
}
