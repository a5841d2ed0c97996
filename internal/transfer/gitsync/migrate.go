package gitsync

import (
	"maps"
	"slices"

	"hone/internal/model/config"
	"hone/internal/store/workspace"
)

// Formats says which format a workspace is stored in.
type Formats struct {
	// Format is the oldest among the settings and the copies of the ledger, and Latest the one that this release writes.
	Format int `json:"format"`
	Latest int `json:"latest"`
	// Migrated says whether anything was rewritten. No release so far has needed that.
	Migrated bool `json:"migrated"`
	// DamagedLines counts the lines of the ledger that cannot be read.
	DamagedLines int `json:"damaged_lines"`
}

// Migrate checks that this release can read the settings and every copy of the ledger.
func Migrate(w *workspace.Workspace) (Formats, error) {
	formats := Formats{Format: w.Config.Format, Latest: config.Format}
	tips, err := w.Ledger.Tips()
	if err != nil {
		return formats, err
	}
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		manifest, err := w.Ledger.Check(tips[ref], ref)
		if err != nil {
			return formats, err
		}
		formats.Format = min(formats.Format, manifest.Format)
	}
	if err := w.Read(); err != nil {
		return formats, err
	}
	damage, err := w.Index.Damage()
	formats.DamagedLines = len(damage)
	return formats, err
}
