package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/query/prompts"
	"irisd/internal/render/terminal"
	"irisd/irindex"
)

func (a *app) promptAtCommand() *cobra.Command {
	var chunk, position int
	command := &cobra.Command{
		Use:   "at TARGET POSITION",
		Short: "Say which element produced a character",
		Long: `At counts code points from 0, through the text chunks in order, as show prints
them. In a gap between elements or out of range, --json prints null.` + targetHelp,
		Args: func(command *cobra.Command, args []string) (err error) {
			if err := cobra.ExactArgs(2)(command, args); err != nil {
				return err
			}
			position, err = strconv.Atoi(args[1])
			if err != nil {
				return fmt.Errorf("the position %q is not a whole number", args[1])
			}
			return nil
		},
	}
	command.RunE = a.withTarget(func(t *prompts.Target, _ []string) error {
		span, found := prompts.SpanAt(t.IR, position)
		if command.Flags().Changed("chunk") {
			span, found = t.IR.At(chunk, position)
		}
		switch {
		case found && a.json:
			return a.out.JSON(span)
		case found:
			a.printSpan(span)
		case a.json:
			return a.out.JSON(nil)
		default:
			a.out.Printf("No element is at %d: it is in a gap between elements, or out of range.\n", position)
		}
		return nil
	})
	command.Flags().IntVar(&chunk, "chunk", 0, "count within chunk `N` alone; in a request, 0 is the system prompt and 1 the user message")
	return command
}

func (a *app) promptKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "key TARGET KEY",
		Short: "List the interpolations with a key",
		Long:  "Key looks at every depth. The key of a list or a nested prompt matches nothing." + targetHelp,
		Args:  cobra.ExactArgs(2),
		RunE: a.withTarget(func(t *prompts.Target, args []string) error {
			spans := t.IR.ByKey(args[0])
			if a.json {
				return a.out.JSON(spans)
			}
			if len(spans) == 0 {
				a.out.Printf("No interpolation has the key %s.\n", terminal.Bold(args[0]))
			}
			for _, span := range spans {
				a.printSpan(span)
			}
			return nil
		}),
	}
}

func (a *app) promptElementCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "element TARGET ID",
		Short: "Print an element and the text that it produced",
		Long:  "With --json, element prints the element's tree and its spans, or null for an unknown id." + targetHelp,
		Args:  cobra.ExactArgs(2),
		RunE: a.withTarget(func(t *prompts.Target, args []string) error {
			element, found := t.IR.Element(strings.ToLower(args[0]))
			spans := t.IR.ByElement(element.ID)
			switch {
			case found && a.json:
				return a.out.JSON(map[string]any{"element": element, "spans": spans})
			case a.json:
				return a.out.JSON(nil)
			case !found:
				a.out.Printf("No element has the id %s.\n", args[0])
			case len(spans) == 0:
				a.out.Printf("%s  %s\n  %s %s has no text of its own.\n",
					terminal.Bold(fmt.Sprint(element.Key)), terminal.Accent(formatLocation(element.Location)), string(element.Type), element.ID)
			}
			for _, span := range spans {
				a.printSpan(span)
			}
			return nil
		}),
	}
}

func (a *app) printSpan(s irindex.Span) {
	a.out.Printf("%s  %s\n", terminal.Bold(prompts.ElementName(s)), terminal.Accent(formatLocation(s.Location)))
	a.out.Printf("  %s\n", terminal.Dim(fmt.Sprintf("%s %s, chunk %d [%d,%d)", s.Type, s.ElementID, s.Chunk, s.Start, s.End)))
	a.printIndented("  | ", s.Text)
}

func formatLocation(at *irindex.Location) string {
	if at == nil {
		return ""
	}
	text := cmp.Or(at.Filepath, at.Filename)
	if at.Line > 0 {
		text += fmt.Sprint(":", at.Line)
	}
	if at.EndLine > at.Line {
		text += fmt.Sprint("-", at.EndLine)
	}
	return text
}
