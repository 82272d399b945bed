package git

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// givenKeys matches what is passed on of the configuration in the environment:
// whose repositories to trust, and which files to ignore. The rest stays out,
// since it could name programs or another work tree.
const givenKeys = `^(safe\.directory|core\.excludesfile)$`

// givenOptions returns the options that repeat what the user has configured
// through the environment, as is usual in containers.
func givenOptions(ctx context.Context) []string {
	if os.Getenv("GIT_CONFIG_COUNT") == "" && os.Getenv("GIT_CONFIG_PARAMETERS") == "" {
		return nil
	}
	given := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "GIT_CONFIG_") })
	// Git reads its own formats, and is shown no other source of configuration.
	cmd := exec.CommandContext(ctx, "git", "config", "--null", "--get-regexp", givenKeys)
	cmd.Env = slices.Concat(environment(), given, []string{"GIT_DIR=" + os.DevNull, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"})
	out, err := cmd.Output()
	if err != nil {
		return nil // there is none, or none that git would accept
	}
	var options []string
	for setting := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		options = append(options, "-c", key+"="+value)
	}
	return options
}

// uploadPack returns the shell command that serves a file:// URL. Git hands that
// command none of its own options, so they are repeated. Serving a partial clone
// must not make it fetch, by a command of its choice.
func uploadPack(ctx context.Context) string {
	command := "GIT_ALLOW_PROTOCOL= git -c core.fsmonitor="
	for _, option := range givenOptions(ctx) {
		command += " '" + strings.ReplaceAll(option, "'", `'\''`) + "'"
	}
	return command + " upload-pack"
}
