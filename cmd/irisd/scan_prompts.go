package main

import (
	"fmt"
	"strings"

	"github.com/google/uuid"

	"irisd/internal/render/terminal"
	"irisd/irindex"
)

// promptPrinter returns what prints the requests of a dry run.
func (a *app) promptPrinter() func(system, user *irindex.Prompt) {
	if a.json {
		return func(system, user *irindex.Prompt) {
			_ = a.out.JSON(irindex.Render(uuid.NewString(), system, user)) // the last flush reports a failure
		}
	}
	requests, systems := 0, map[string]int{}
	return func(system, user *irindex.Prompt) {
		text := system.String()
		if systems[text] == 0 {
			systems[text] = len(systems) + 1
			a.printMessage(fmt.Sprintf("System prompt %d", systems[text]), text)
		}
		requests++
		a.printMessage(fmt.Sprintf("Request %d, with system prompt %d", requests, systems[text]), user.String())
	}
}

// printMessage sets text off, so that none of it can pass for a title.
func (a *app) printMessage(title, text string) {
	a.out.Printf("%s\n", terminal.Bold(title))
	for line := range strings.Lines(text) {
		a.out.Printf("  %s\n", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
	}
	a.out.Printf("\n")
}
