//go:build !windows

package hook

import "syscall"

// detached outlives a host that ends its hook's whole process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
