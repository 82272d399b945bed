//go:build !unix

package git

import "os/exec"

// detach can do nothing here, so a prompt of ssh's lasts until timeout ends.
func detach(*exec.Cmd) {}
