package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"irisd/internal/kwic"
	"irisd/internal/record"
	"irisd/internal/terminal"
)

func (a *app) loadTree(ctx context.Context, f *kwicFlags) (*kwic.Tree, *kwic.Changes, error) {
	db, err := a.openExisting()
	if err != nil {
		return nil, nil, err
	}
	tree, err := kwic.Load(ctx, db, cmp.Or(f.show, f.extend, f.rerun))
	if err != nil || f.rerun == "" {
		return tree, nil, err
	}
	tree, changes, err := tree.Rerun(ctx, db)
	return tree, &changes, err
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
	trees, err := db.Trees()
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

func (a *app) printNode(nodes []record.TreeNode, node int, indent string) {
	a.out.Wrap(terminal.Bold(fmt.Sprint(indent, node, "  ")), terminal.Count(nodes[node].Lines, "line")+": "+kwic.Describe(nodes[node]))
	for child := node + 1; child < len(nodes); child++ {
		if nodes[child].Parent == node {
			a.printNode(nodes, child, indent+"  ")
		}
	}
}
