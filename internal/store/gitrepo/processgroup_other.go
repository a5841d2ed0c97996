//go:build !unix

package gitrepo

import "syscall"

func ownProcessGroup() *syscall.SysProcAttr { return nil }
