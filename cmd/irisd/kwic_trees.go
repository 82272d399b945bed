package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/query"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/store"
)

func (a *app) loadTree(command *cobra.Command, f *kwicFlags) (*openedTree, error) {
	db, err := a.openExisting()
	if err != nil {
		return nil, err
	}
	tree, err := kwic.Load(command.Context(), db, cmp.Or(f.show, f.extend, f.rerun))
	if err != nil {
		return nil, err
	}
	if f.rerun == "" {
		// The warning stays out of the JSON, which is printed as it was saved.
		if isOvertaken(db, tree) {
			a.logOrigin(origin{Warnings: []string{"these lines were saved from another scan than the current one; --rerun brings them up to date"}})
		}
		return &openedTree{Tree: tree, origin: origin{Version: savedVersion(db, tree)}}, nil
	}
	if err := tree.CheckRerun(); err != nil {
		return nil, err
	}
	place, err := a.locateQuery(command, []string{targetOf(db, tree)})
	if err != nil {
		return nil, err
	}
	tree, changes, err := tree.RerunAt(command.Context(), db, place)
	return &openedTree{tree, listOrigin(place), &changes}, err
}

// targetOf returns the path that a saved tree's query looked in.
func targetOf(db *store.DB, tree *kwic.Tree) string {
	if scan, err := db.CurrentScan(tree.Root); err == nil && scan.SingleFile {
		return tree.Root
	}
	return strings.TrimSuffix(tree.Root+"/"+tree.Path, "/")
}

// savedVersion returns that of a saved tree's scan, if the scan is still recorded.
func savedVersion(db *store.DB, tree *kwic.Tree) query.Version {
	scans, _ := db.Scans(tree.Root) // a saved tree can be shown without them
	if i := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == tree.Scan }); i >= 0 {
		return query.VersionOf(&scans[i])
	}
	return query.Version{}
}

// isOvertaken reports whether a saved tree's query would look in other code today.
func isOvertaken(db *store.DB, tree *kwic.Tree) bool {
	if tree.Root == "" {
		return false
	}
	place, err := query.Locate(db, targetOf(db, tree))
	return err != nil || place.Scan.Snapshot != tree.Snapshot || len(place.Warnings()) > 0
}

// saveTree saves a tree if the flags ask for that.
func (a *app) saveTree(tree *kwic.Tree, node int, f *kwicFlags) error {
	name := cmp.Or(f.save, f.extend)
	if name == "" {
		return nil
	}
	db, discard, err := a.openForScan(false) // lines from a file may be the first thing stored
	if err != nil {
		return err
	}
	defer discard()
	if err := tree.Save(db, name); err != nil {
		return err
	}
	a.log.Printf("Saved as node %d of %s.\n", node, name)
	return nil
}

func (a *app) deleteTree(name string) error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	if err := kwic.Delete(db, name); err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(map[string]string{"deleted": name})
	}
	a.out.Printf("Deleted %s.\n", name)
	return nil
}

func (a *app) listTrees() error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	trees, err := db.Concordances()
	if err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(trees)
	}
	if len(trees) == 0 {
		a.out.Printf("No tree is saved; add --save NAME to a query.\n")
	}
	for _, tree := range trees {
		origin := "lines from a file"
		if tree.Root != "" {
			origin = fmt.Sprintf("%q in %s", tree.Query.Text, strings.TrimSuffix(tree.Root+"/"+tree.Path, "/"))
		}
		a.out.Printf("%s  %s\n", terminal.Accent(tree.Name), terminal.Dim(origin+", saved "+tree.Saved.Local().Format("2006-01-02 15:04")))
		a.printNode(tree.Nodes, 0, "  ")
	}
	return nil
}

func (a *app) printNode(nodes []record.SavedNode, node int, indent string) {
	a.out.Wrap(terminal.Bold(fmt.Sprint(indent, node, "  ")), terminal.Count(nodes[node].Lines, "line")+": "+kwic.Describe(nodes[node]))
	for child := node + 1; child < len(nodes); child++ {
		if nodes[child].Parent == node {
			a.printNode(nodes, child, indent+"  ")
		}
	}
}
