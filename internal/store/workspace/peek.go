package workspace

import "path/filepath"

// HookContext is the briefing that a hook leaves for OpenClaw. It is never committed, searched or learned from.
const HookContext = "memory/.hook-context.txt"

// Peek returns the workspace at or above dir, or nil. Unlike Open it reads only files, and never a git object.
func Peek(dir string, options Options) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// A command may have just deleted the folder that it ran in.
	for resolved := false; ; dir = filepath.Dir(dir) {
		if !resolved {
			if path, err := RealPath(dir); err == nil {
				dir = path
				resolved = true
			}
		}
		if w, err := openAt(dir, options); w != nil || err != nil || dir == filepath.Dir(dir) {
			return w, err
		}
	}
}
