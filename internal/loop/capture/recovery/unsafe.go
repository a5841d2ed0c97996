package recovery

import "hone/internal/text/shell"

// isUnsafe reports whether a command works but is nothing to teach: it was a judgement about one occasion.
func isUnsafe(command string) bool { return Bypasses(command) || Destroys(command) }

// Bypasses is shell.Bypasses.
func Bypasses(command string) bool { return shell.Bypasses(command) }

// Destroys is shell.Destroys.
func Destroys(command string) bool { return shell.Destroys(command) }
