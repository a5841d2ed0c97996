package gitrepo

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

// ErrRefMoved means that a ref no longer had the value that an update expected.
var ErrRefMoved = errors.New("the branch moved meanwhile")

// Move is a compare-and-swap of one ref. With no From, the ref must not exist yet.
type Move struct {
	Ref      string
	From, To Hash
	// Reason goes to the reflog. hone's own branches give none and keep no reflog.
	Reason string
}

// MoveRef points a ref at another commit, or returns ErrRefMoved. For an ordinary ref it starts no process: it takes
// git's lock file itself, which keeps an append to the ledger quick and lets the next writer remove the lock after a crash.
func (r *Repo) MoveRef(move Move) error {
	if text, _ := os.ReadFile(r.refPath(move.Ref)); isSymbolic(string(text)) {
		return r.updateWithGit(move.Reason, []Move{move})
	}
	lock, err := r.lockFile(r.refPath(move.Ref), []byte(move.To+"\n"))
	if err != nil {
		return err
	}
	defer lock.release()
	if current, err := r.Ref(move.Ref); err != nil || current != move.From {
		return cmp.Or(err, ErrRefMoved)
	}
	if err := lock.commit(); err != nil {
		return err
	}
	if move.Reason != "" {
		r.writeReflog(move)
	}
	return nil
}

// UpdateRefs has git make all the moves or none, and returns ErrRefMoved if a ref is not at its From.
// A move with no To deletes the ref. No reflog is started.
func (r *Repo) UpdateRefs(moves []Move) error {
	if len(moves) == 0 {
		return nil
	}
	return r.updateWithGit("", moves)
}

// DeleteRef removes a ref that still points at from, and its reflog.
func (r *Repo) DeleteRef(name string, from Hash) error {
	return r.UpdateRefs([]Move{{Ref: name, From: from}})
}

func (r *Repo) updateWithGit(reason string, moves []Move) error {
	if !r.locked {
		return ErrNotLocked
	}
	var commands strings.Builder
	for _, move := range moves {
		if move.To == "" {
			// Deleting a symbolic ref must not delete the branch that it names.
			commands.WriteString("option no-deref\n")
		}
		fmt.Fprintf(&commands, "update %s %s %s\n", move.Ref, move.To.binary(), move.From.binary())
	}
	update := call{
		args:  []string{"update-ref", "--stdin"},
		stdin: []byte(commands.String()),
		settings: []string{
			fmt.Sprint("core.filesRefLockTimeout=", r.Wait.Milliseconds()),
			fmt.Sprint("core.packedRefsTimeout=", r.Wait.Milliseconds()),
			"core.fsync=reference",
		},
		// If git were killed with hone, it would leave lock files that hone cannot prove its own.
		outlivesHone: true,
	}
	if reason == "" {
		update.settings = append(update.settings, "core.logAllRefUpdates=false")
	} else {
		update.args = append(update.args, "-m", reason)
	}
	_, err := r.run(update)
	if err == nil {
		return nil
	}
	for _, move := range moves {
		if current, readErr := r.Ref(move.Ref); readErr == nil && current != move.From {
			return ErrRefMoved
		}
	}
	return err
}
