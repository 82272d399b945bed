package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/render/terminal"
	"irisd/internal/text/decode"
	"irisd/llm/schema"
)

// maxSchemaFile leaves room for the largest schema, of 1 MiB, in UTF-32.
const maxSchemaFile = 4 << 20

func (a *app) schemaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "schema",
		Short: "Find output schemas in traces, and translate them between providers",
	}
	command.AddCommand(a.schemaConvertCommand(), a.schemaDetectCommand())
	return command
}

func (a *app) schemaConvertCommand() *cobra.Command {
	const choices = "openai, anthropic, gemini or gemini-openapi"
	var to string
	command := &cobra.Command{
		Use:   "convert [FILE|-] --to DIALECT",
		Short: "Translate a JSON Schema into what a provider takes",
		Long: `Convert reads a JSON Schema or Gemini's OpenAPI form, from FILE or standard input.
It may be wrapped in a response format, a tool or a generation config.

The translation goes to standard output. Warnings go to standard error, each with
a JSON pointer to what was dropped or changed.`,
		Example: "  irisd schema convert invoice.json --to anthropic",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dialect := schema.Dialect(to)
			if !slices.Contains([]schema.Dialect{schema.OpenAI, schema.Anthropic, schema.Gemini, schema.GeminiOpenAPI}, dialect) {
				return usageError(errors.New("--to must be " + choices))
			}
			path := "-"
			if len(args) > 0 {
				path = args[0]
			}
			parsed, err := loadSchema(path, command.InOrStdin())
			if err != nil {
				return err
			}
			translation, err := parsed.Translate(dialect)
			if err != nil {
				return err
			}
			return a.printTranslation(translation)
		},
	}
	command.Flags().StringVar(&to, "to", "", "the `DIALECT`: "+choices)
	return command
}

// readInput reads at most limit bytes of a file, or of stdin for "-". It also
// returns what messages should call it.
func readInput(path string, stdin io.Reader, limit int) (data []byte, name string, err error) {
	if path == "-" {
		data, err = io.ReadAll(io.LimitReader(stdin, int64(limit)))
		return data, "standard input", err
	}
	data, err = readAtMost(path, limit)
	return data, path, err
}

// loadSchema reads a schema in any encoding from a file, or from stdin for "-".
func loadSchema(path string, stdin io.Reader) (*schema.Schema, error) {
	raw, path, err := readInput(path, stdin, maxSchemaFile+1)
	if err != nil {
		return nil, fmt.Errorf("%w; check the path", err)
	}
	if len(raw) > maxSchemaFile {
		return nil, fmt.Errorf("%s: the schema is larger than 1 MiB; make it smaller", path)
	}
	text, _, err := decode.Text(raw)
	if err != nil {
		return nil, fmt.Errorf("%s holds %w; give a schema as JSON", path, err)
	}
	parsed, err := schema.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

func (a *app) printTranslation(t *schema.Translation) error {
	if a.json {
		return a.out.JSON(struct {
			Schema   json.RawMessage  `json:"schema"`
			Warnings []schema.Warning `json:"warnings"`
		}{t.JSON, t.Warnings})
	}
	// A printer's JSON escapes the characters that a terminal would obey, and stays valid.
	var line, indented bytes.Buffer
	escaper := terminal.NewPrinter(&line, a.env.Get)
	if err := errors.Join(escaper.JSON(t.JSON), escaper.Flush(), json.Indent(&indented, line.Bytes(), "", "  ")); err != nil {
		return err
	}
	for text := range strings.Lines(indented.String()) {
		a.out.Printf("%s\n", strings.TrimSuffix(text, "\n"))
	}
	for _, w := range t.Warnings {
		a.log.Printf("%s %s: %s\n", terminal.Warning("warning:"), cmp.Or(w.Pointer, "(root)"), w.Message)
	}
	return nil
}
