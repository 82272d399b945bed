package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/text/suggest"
)

// settingKeys lists the flags that the environment and the configuration file
// can set too, and then the keys of the file's tables.
func settingKeys() []string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(serveSettings).addFlags(flags)
	keys := append(keysOf(flags), "db")
	for _, key := range keysOf(new(repositorySettings).tableFlags()) {
		keys = append(keys, "repository."+key)
	}
	for _, key := range playgroundKeys {
		keys = append(keys, "playground."+key)
	}
	return keys
}

func keysOf(flags *pflag.FlagSet) (keys []string) {
	flags.VisitAll(func(f *pflag.Flag) { keys = append(keys, config.Key(f.Name)) })
	return keys
}

// applySettings fills in the flags that the command line left out.
func (a *app) applySettings(command *cobra.Command) error {
	keys := settingKeys()
	if err := config.CheckEnvironment(a.environ, append(keys, "config")); err != nil {
		return err
	}
	mayCreate, _ := command.Flags().GetBool("save-rules") // most commands have no such flag
	file, err := a.readConfig(mayCreate)
	if err != nil {
		return err
	}
	a.paths, err = a.pathSettings(file)
	if err != nil {
		return err
	}
	if err := config.Apply(command.Flags(), keys, a.getenv, file); err != nil {
		return err
	}
	return a.dropForeignKey(command.Flags(), file)
}

// readConfig reads the user's file. One that they named must exist, unless it
// is about to be created.
func (a *app) readConfig(mayCreate bool) (*config.File, error) {
	path, named := a.configPath()
	raw, err := readAtMost(path, config.MaxSize+1)
	if err != nil && (named && !mayCreate || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("%w; check the path of the configuration file", err)
	}
	file, err := config.Parse(path, raw, settingKeys())
	if err != nil {
		return nil, err
	}
	for i, db := range file.Values["db"] {
		file.Values["db"][i] = a.configuredPath(db)
	}
	return file, nil
}

// configuredPath resolves a path in the user's file, where no shell expands a
// tilde and the current folder means nothing.
func (a *app) configuredPath(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		return filepath.Join(a.getenv("HOME"), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	file, _ := a.configPath()
	return filepath.Join(filepath.Dir(file), path)
}

// configPath returns the user's configuration file, and whether they named it.
func (a *app) configPath() (path string, named bool) {
	if path := cmp.Or(a.configFlag, a.getenv("IRISD_CONFIG")); path != "" {
		return path, true
	}
	if folder := a.userFolder("XDG_CONFIG_HOME", ".config", ".config"); folder != "" {
		return filepath.Join(folder, "config.toml"), false
	}
	return "", false
}

// userFolder returns irisd's folder below the one that an XDG variable names,
// or below the usual one in the home folder. With no home, it returns "".
func (a *app) userFolder(variable, usual, onMac string) string {
	switch base, home := a.getenv(variable), a.getenv("HOME"); {
	case filepath.IsAbs(base):
		return filepath.Join(base, "irisd")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, onMac, "irisd")
	default:
		return filepath.Join(home, usual, "irisd")
	}
}

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.environ) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// explainFlagError names the nearest flag to one that does not exist.
func explainFlagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	nearest, _ := suggest.Nearest(unknown.GetSpecifiedName(), names)
	return fmt.Errorf("%w; the nearest is --%s", err, nearest)
}

func readAtMost(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)))
}

func (a *app) dataFolder() string {
	return a.userFolder("XDG_DATA_HOME", ".local/share", "Library/Application Support")
}

func (a *app) cacheFolder() string { return a.userFolder("XDG_CACHE_HOME", ".cache", "Library/Caches") }
