//go:build !unix

package git

import "os/exec"

// detach can do nothing here, so a prompt of ssh's lasts until patience ends.
func detach(*exec.Cmd) {}
