package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/internal/text/decode"
)

const maxKwicInput = 1 << 30

type kwicFlags struct {
	query       record.ConcordanceQuery
	repo, lines string

	shortcuts kwic.Shortcuts
	steps     string

	save, show, extend, rerun, remove string
	node                              int
	trees, algorithms                 bool

	limit, each, width int
	csv, withLines     bool
}

func (a *app) kwicCommand() *cobra.Command {
	var f kwicFlags
	command := &cobra.Command{
		Use:   "kwic [QUERY]",
		Short: "List every use of a name in its context, sorted and grouped",
		Long: `Kwic lines up the uses of a token, a sequence of tokens or a regular expression
in the latest scan. It reads only the database. A comment or a string is one
token, and only --regex looks inside it.

A TOKEN is match, next, previous, or an offset from the match, such as +2.
An ATTRIBUTE is file, language, line, declaration, block, intent, stale or status.`,
		Example: `  irisd kwic ReadAll --sort right
  irisd kwic 'err != nil {' --context 2 --group next
  irisd kwic --regex 'TODO|FIXME' --kind comment --group block
  irisd kwic Unlock --filter 'file!~_test' --save locks
  irisd kwic --rerun locks --filter status=new`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.check(command, args); err != nil {
				return usageError(err)
			}
			return a.kwic(command, &f)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.repo, "repo", "", "look in this `PATH` of a scan (default the current folder)")
	addRevFlag(command)
	flags.BoolVar(&f.query.Regex, "regex", false, "take QUERY as a regular expression over the source")
	flags.BoolVarP(&f.query.IgnoreCase, "ignore-case", "i", false, "ignore case in QUERY, filters, groups and terms")
	flags.StringSliceVar(&f.query.Kinds, "kind", nil, "keep matches that begin in a token of this `KIND`: "+strings.Join(kwic.Kinds(), ", "))
	flags.IntVar(&f.query.Context, "context", 0, "reach onto neighbouring lines for `N` tokens on each side")
	flags.StringVar(&f.lines, "lines", "", "read the concordance from a JSON `FILE`, not from a scan")
	flags.StringVar(&f.steps, "steps", "", "apply the steps in a JSON `FILE`, before those of the flags")

	flags.StringArrayVar(&f.shortcuts.Filters, "filter", nil, "keep lines that pass a `TEST`: an ATTRIBUTE or a TOKEN, then =, != or, for a pattern, ~ or !~, then a value")
	flags.IntVar(&f.shortcuts.Sample, "sample", 0, "keep `N` lines, drawn at random")
	flags.IntVar(&f.shortcuts.Seed, "seed", 42, "seed `N` of --sample and --sort random")
	flags.StringArrayVar(&f.shortcuts.Ranks, "rank", nil, "put first the lines with the best `SCORE`: rare, collocates or terms:A,B")
	flags.StringSliceVar(&f.shortcuts.Sorts, "sort", nil, "sort by `KEYS`: left, right, random or a TOKEN")
	flags.StringVar(&f.shortcuts.Group, "group", "", "group by `KEY`: an ATTRIBUTE, or TOKENs with commas between")
	flags.StringVar(&f.shortcuts.Cluster, "cluster", "", "cluster `HOW`: into a tree of left or right contexts, or into a number of clusters by vocabulary")

	flags.IntVar(&f.limit, "limit", 0, "print only the first `N` lines")
	flags.IntVar(&f.each, "each", 0, "print only the first `N` lines of each group")
	flags.IntVar(&f.width, "width", 0, "fit lines to `N` columns (default the terminal's)")
	flags.BoolVar(&f.csv, "csv", false, "print the lines as CSV")
	flags.BoolVar(&f.withLines, "with-lines", false, "print JSON with the lines beside the view")

	flags.StringVar(&f.save, "save", "", "save the tree, with its lines and views, under `NAME`")
	flags.StringVar(&f.show, "show", "", "start from the saved tree `NAME`")
	flags.StringVar(&f.extend, "extend", "", "start from the saved tree `NAME`, and save the new steps in it")
	flags.StringVar(&f.rerun, "rerun", "", "run the saved tree `NAME` on the latest scan, and mark the new uses")
	flags.IntVar(&f.node, "node", 0, "start from node `N` of the saved tree (default its last)")
	flags.StringVar(&f.remove, "delete", "", "delete the saved tree `NAME`")
	flags.BoolVar(&f.trees, "trees", false, "list the saved trees and their nodes")
	flags.BoolVar(&f.algorithms, "algorithms", false, "list the algorithms that steps can name")
	return command
}

// check refuses flags that would go unheeded, and completes the others.
func (f *kwicFlags) check(command *cobra.Command, args []string) error {
	given := func(names ...string) (found []string) {
		for _, name := range names {
			if command.Flags().Changed(name) {
				found = append(found, "--"+name)
			}
		}
		return found
	}
	for _, name := range []string{"lines", "steps", "save", "show", "extend", "rerun", "delete"} {
		if given(name) != nil && command.Flag(name).Value.String() == "" {
			return fmt.Errorf("--%s is empty; give it a name", name)
		}
	}
	sources := given("lines", "show", "extend", "rerun", "delete", "trees", "algorithms")
	if len(args) > 0 {
		sources = append(sources, "QUERY")
	}
	ofQuery := given("repo", "regex", "kind", "context")
	ofLines := given("steps", "filter", "sample", "rank", "sort", "group", "cluster", "limit", "each", "csv", "with-lines", "save")
	json, _ := command.Flags().GetBool("json")
	switch {
	case len(sources) == 0:
		return errors.New("give a QUERY, or --lines, or a saved tree; --trees lists those")
	case len(sources) > 1:
		return fmt.Errorf("%s do not go together; give one", strings.Join(sources, " and "))
	case len(args) > 1:
		return fmt.Errorf("QUERY is one argument, not %d; quote a sequence of tokens, and name a folder with --repo", len(args))
	case len(args) == 0 && ofQuery != nil:
		return fmt.Errorf("%s goes with a QUERY, not with %s", ofQuery[0], sources[0])
	case given("delete", "trees", "algorithms") != nil && ofLines != nil:
		return fmt.Errorf("%s does not go with %s", ofLines[0], sources[0])
	case given("rev") != nil && len(args) == 0 && given("rerun") == nil:
		return fmt.Errorf("--rev goes with a QUERY or --rerun, not with %s", sources[0])
	case given("node") != nil && given("show", "extend", "rerun") == nil:
		return errors.New("--node goes with --show, --extend or --rerun")
	case f.csv && (json || f.withLines):
		return errors.New("the output is either CSV or JSON; ask for one")
	case min(f.limit, f.each, f.width, f.node, f.shortcuts.Sample) < 0:
		return errors.New("--limit, --each, --width, --node and --sample cannot be negative")
	case given("sample") != nil && f.shortcuts.Sample == 0:
		return errors.New("--sample 0 would keep no line; give 1 or more, or leave it out to keep all")
	}
	if len(args) > 0 {
		f.query.Text = args[0]
	}
	if given("node") == nil {
		f.node = -1
	}
	f.shortcuts.IgnoreCase = f.query.IgnoreCase
	return f.shortcuts.Check()
}

func (a *app) kwic(command *cobra.Command, f *kwicFlags) error {
	switch {
	case f.algorithms:
		return a.listAlgorithms()
	case f.trees:
		return a.listTrees()
	case f.remove != "":
		return a.deleteTree(f.remove)
	}
	steps, err := readSteps(f.steps)
	if err != nil {
		return err
	}
	tree, err := a.openTree(command, f)
	if err != nil {
		return err
	}
	node := f.node
	if node < 0 {
		node = len(tree.Nodes) - 1
	} else if node >= len(tree.Nodes) {
		return usageError(fmt.Errorf("the tree %q has no node %d; give 0 to %d", tree.Name, node, len(tree.Nodes)-1))
	}
	if node, err = tree.Apply(node, steps...); err != nil {
		return err
	}
	if node, err = f.shortcuts.Apply(tree.Tree, node); err != nil {
		return err
	}
	if changes := tree.changes; changes != nil {
		a.log.Printf("Since %s was saved: %s, and %s gone.\n", tree.Name, terminal.Count(changes.New, "new use"), terminal.Number(changes.Gone))
	}
	if err := a.saveTree(tree.Tree, node, f); err != nil {
		return err
	}
	return a.printConcordance(tree, node, f)
}

// An openedTree is a tree with what is known of where its lines are from.
type openedTree struct {
	*kwic.Tree
	origin  origin
	changes *kwic.Changes // of one that was run again
}

// openTree returns the tree that the flags start from.
func (a *app) openTree(command *cobra.Command, f *kwicFlags) (*openedTree, error) {
	switch {
	case f.lines != "":
		tree, err := readJSONFile(f.lines, func(data []byte) (*kwic.Tree, error) { return kwic.Read(command.Context(), data) })
		return &openedTree{Tree: tree}, err
	case f.show != "" || f.extend != "" || f.rerun != "":
		return a.loadTree(command, f)
	default:
		return a.findUses(command, f)
	}
}

func (a *app) findUses(command *cobra.Command, f *kwicFlags) (*openedTree, error) {
	q, err := kwic.Compile(f.query)
	if err != nil {
		return nil, usageError(err)
	}
	var args []string
	if f.repo != "" {
		args = []string{f.repo}
	}
	place, err := a.locateQuery(command, args)
	if err != nil {
		return nil, err
	}
	db, err := a.openExisting()
	if err != nil {
		return nil, err
	}
	tree, err := kwic.Search(command.Context(), db, place, q)
	if err != nil {
		return nil, err
	}
	kwic.MarkOutdated(tree.Lines, place)
	return &openedTree{Tree: tree, origin: listOrigin(place)}, nil
}

func readSteps(path string) ([]concordance.Step, error) {
	if path == "" {
		return nil, nil
	}
	return readJSONFile(path, concordance.ReadSteps)
}

// readJSONFile parses a file in whatever encoding it has.
func readJSONFile[T any](path string, parse func([]byte) (T, error)) (value T, err error) {
	raw, err := readAtMost(path, maxKwicInput+1)
	if err != nil {
		return value, err
	}
	if len(raw) > maxKwicInput {
		return value, fmt.Errorf("%s is larger than 1 GiB; split it", path)
	}
	text, _, err := decode.Text(raw)
	if err == nil {
		value, err = parse([]byte(text))
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
