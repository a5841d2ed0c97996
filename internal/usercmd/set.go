package usercmd

import "hone/internal/workspace"

// IsSet reports whether the user has named a command.
func IsSet(w *workspace.Workspace, name Name) bool {
	all, err := values(w)
	return err == nil && all[name] != ""
}
