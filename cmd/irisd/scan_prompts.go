package main

import (
	"fmt"
	"strings"

	"github.com/google/uuid"

	"irisd/internal/render/terminal"
	"irisd/irindex"
)

// promptPrinter returns a function that prints each request of a dry run. As
// text, each distinct system prompt is printed once, and then referred to by number.
func (a *app) promptPrinter() func(system, user *irindex.Prompt) {
	if a.json {
		return func(system, user *irindex.Prompt) {
			_ = a.out.JSON(irindex.Render(uuid.NewString(), system, user)) // The last flush reports a failure.
		}
	}
	requests := 0
	systems := map[string]int{}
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

// printMessage indents text, so that none of its lines can be mistaken for a title.
func (a *app) printMessage(title, text string) {
	a.out.Printf("%s\n", terminal.Bold(title))
	for line := range strings.Lines(text) {
		a.out.Printf("  %s\n", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
	}
	a.out.Printf("\n")
}
