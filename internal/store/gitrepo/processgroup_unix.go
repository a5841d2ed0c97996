//go:build unix

package gitrepo

import "syscall"

// ownProcessGroup keeps a signal that is sent to hone's process group from reaching a child.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
