package git

import (
	"context"
	"path/filepath"
	"strings"
)

// OtherNames returns the paths and URLs of the repositories that hold the same
// project as the work tree whose top folder is top: the main work tree of a
// linked one, and its remotes. When git cannot be asked, it knows no remotes.
func OtherNames(ctx context.Context, top string) []string {
	var names []string
	if main := filepath.Dir(CommonDir(top)); main != top && filepath.IsAbs(main) && CommonDir(main) != "" {
		names = append(names, main)
	}
	out, _ := in(top).run(ctx, "config", "--null", "--get-regexp", `^remote\..*\.url$`)
	for setting := range strings.SplitSeq(out, "\x00") {
		_, address, found := strings.Cut(setting, "\n")
		if !found {
			continue
		}
		if !LooksLikeURL(address) {
			names = append(names, strings.TrimSuffix(resolve(top, address), "/.git"))
		} else if remote, err := ParseRemote(address); err == nil {
			names = append(names, remote.Name())
		}
	}
	return names
}
