package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"hone/internal/store/fsutil"
)

// ConversationsDir is the folder, among the hooks' files, with what they remember of each conversation.
const ConversationsDir = "conversations"

// TranscriptsDir is the folder, among the hooks' files, that lists the transcripts to catch up from.
const TranscriptsDir = "transcripts"

// HookPath names a file among those that hooks keep for this ledger.
func (w *Workspace) HookPath(name ...string) string {
	return filepath.Join(append([]string{w.Repo.PrivateDir(), "hooks", w.Ledger.FileName()}, name...)...)
}

// DropHookState deletes the texts that hooks keep between calls, which may quote what is being purged. Hooks make them again.
// The list of transcripts goes too, since reading one again would cache its last words.
func (w *Workspace) DropHookState() error {
	if w.dryRun {
		return nil
	}
	return errors.Join(
		os.RemoveAll(w.HookPath(ConversationsDir)),
		os.RemoveAll(w.HookPath(TranscriptsDir)),
		fsutil.Remove(filepath.Join(w.Dir, HookContext)),
	)
}
