package main

import (
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"irisd/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp [PATH]",
		Short: "Offer the scans to a coding agent, as Model Context Protocol tools",
		Long: `Mcp speaks the Model Context Protocol on standard input and output, for a
coding agent that starts it. Its tools are map, search, file_summary, read_block,
concordance and changes. They answer from the latest scan of PATH, by default the
current folder, and never call a model.`,
		Example: "  claude mcp add irisd -- irisd mcp ~/src/shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			config := mcp.Config{Open: a.openExisting, Repo: ".", Version: buildVersion()}
			if len(args) > 0 {
				config.Repo = args[0]
			}
			ctx := command.Context()
			if err := mcp.New(config).Run(ctx, &sdk.StdioTransport{}); err != nil && ctx.Err() == nil {
				return fmt.Errorf("the MCP session broke off: %w; this command is for an MCP client to start", err)
			}
			return nil
		},
	}
}
