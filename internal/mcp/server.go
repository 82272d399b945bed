// Package mcp offers stored scans to coding agents, as read-only tools of the
// Model Context Protocol.
//
// Answers are bounded plain text, and say what they left out. All their content
// comes from the database, so it is masked, and nothing unscanned can be read.
// A file on disk is opened only to hash it, and only if a scan has its hash.
// Nothing is kept between calls, so each sees the latest scan.
package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"irisd/store"
)

// Config says what a server answers from.
type Config struct {
	// Open returns the database. It is called for each use of a tool, since there
	// may be none when the server starts.
	Open func() (*store.DB, error)
	// Repo is the path or git URL for a call that names none.
	Repo    string
	Version string
}

const instructions = `irisd knows why each file of a scanned repository exists (its intent) and what its few concerns are (its blocks).
Use map to get your bearings, search to find where something is done, file_summary to see a file's blocks, and read_block to read just one. Use concordance for every use of a name, and changes for what happened between scans.
Answers come from the latest scan, and flag the files that differ on disk. Running "irisd scan" brings them up to date.`

// New returns a server with all the tools.
func New(c Config) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "irisd", Version: c.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	add(s, c, "map", "Map of the codebase", mapHelp, writeMap)
	add(s, c, "search", "Search by topic", searchHelp, search)
	add(s, c, "file_summary", "Summary of a file", summaryHelp, summarise)
	add(s, c, "read_block", "Source of a block", readHelp, readBlock)
	add(s, c, "concordance", "Uses of a name", concordanceHelp, listUses)
	add(s, c, "changes", "Changes between scans", changesHelp, listChanges)
	return s
}

// arguments are those of a tool. Each names a place.
type arguments interface {
	place() (repo, path string)
}

// inScope is among the arguments of a tool that covers many files.
type inScope struct {
	Path string `json:"path,omitempty" jsonschema:"Look only in this folder or file, relative to the repository's root or absolute."`
	Repo string `json:"repo,omitempty" jsonschema:"Absolute path or git URL of another scanned repository. Usually left out."`
}

func (s inScope) place() (repo, path string) { return s.Repo, s.Path }

// inFile is among the arguments of a tool that covers one file.
type inFile struct {
	Path string `json:"path" jsonschema:"The file, relative to the repository's root or absolute."`
	Repo string `json:"repo,omitempty" jsonschema:"Absolute path or git URL of another scanned repository. Usually left out."`
}

func (f inFile) place() (repo, path string) { return f.Repo, f.Path }

func add[In arguments](s *sdk.Server, c Config, name, title, help string, write func(context.Context, *answer, In) error) {
	tool := &sdk.Tool{
		Name: name, Title: title, Description: help,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	sdk.AddTool(s, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		db, err := c.Open()
		if err != nil {
			return nil, nil, err
		}
		repo, path := in.place()
		place, err := locate(db, c.Repo, repo, path)
		if err != nil {
			return nil, nil, err
		}
		a := &answer{db: db, place: place}
		if err := write(ctx, a, in); err != nil {
			return nil, nil, err
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: a.finish(ctx)}}}, nil, nil
	})
}
