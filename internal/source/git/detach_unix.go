//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach leaves cmd without a terminal, on which ssh or a credential helper
// could prompt, and makes cancellation end those programs too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
