package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ctags returns an oracle's tags function that runs Universal Ctags. It keeps
// the tags of the given kinds that have a name and are in no function. Kinds
// are ctags' long names, separated by spaces.
func ctags(language, functionKinds, typeKinds string, options ...string) func([]string) ([]tag, error) {
	functions, types := strings.Fields(functionKinds), strings.Fields(typeKinds)
	return func(paths []string) ([]tag, error) {
		command := exec.Command("ctags", append([]string{
			"--language-force=" + language, "--output-format=json", "--fields=+neKZ", "--extras=-{anonymous}", "--sort=no", "-L", "-",
		}, options...)...)
		all, err := decodeOutput[struct {
			tag
			End       int
			ScopeKind string
		}](command, paths)
		var tags []tag
		var body tag // the last function, with the line that it ends on
		for _, t := range all {
			isFunction := slices.Contains(functions, t.Kind)
			isLocal := slices.Contains(functions, t.ScopeKind) || t.Path == body.Path && t.Line < body.Line
			if isLocal || !isFunction && !slices.Contains(types, t.Kind) {
				continue
			}
			tags = append(tags, t.tag)
			if isFunction {
				body = tag{Path: t.Path, Line: t.End}
			}
		}
		return tags, err
	}
}

// decodeOutput runs a command with one path on each line of its input, and
// reads its output as JSON Lines.
func decodeOutput[T any](command *exec.Cmd, paths []string) ([]T, error) {
	command.Stdin = strings.NewReader(strings.Join(paths, "\n") + "\n")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; is it installed?", command.Args[0], err)
	}
	var values []T
	for line := range bytes.Lines(output) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			return nil, fmt.Errorf("%s printed %q: %w", command.Args[0], line, err)
		}
		values = append(values, value)
	}
	return values, nil
}
