package workspace

import (
	"slices"

	"hone/internal/store/ledger"
)

// Damage lists the ledger lines that cannot be read: those that are news, and those that the user has accepted.
func (w *Workspace) Damage() (fresh, accepted []ledger.Damage, err error) {
	all, err := w.Index.Damage()
	if len(all) == 0 || err != nil {
		return nil, nil, err
	}
	local, err := w.Local()
	for _, damage := range all {
		if slices.Contains(local.Accepted, damage.String()) {
			accepted = append(accepted, damage)
		} else {
			fresh = append(fresh, damage)
		}
	}
	return fresh, accepted, err
}

// Accept stops the warnings about a damaged line in this clone. The line stays in the ledger.
func (w *Workspace) Accept(damage ledger.Damage) error {
	return w.Lock(func() error {
		local, err := w.Local()
		if err != nil {
			return err
		}
		local.Accepted = append(local.Accepted, damage.String())
		return w.SaveLocal(local)
	})
}
