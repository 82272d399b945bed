package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/record"
	"irisd/pipeline"
)

const tax = "def add_tax(net):\n    return net * 2\n"

func TestOtherRootsAreNotServed(t *testing.T) {
	c := connect(t, shop)
	other := folder(t, files{"tax.py": tax})
	c.scan(other, pipeline.Options{})
	must(t, os.Symlink(other, c.path("link")))
	must(t, os.Symlink(filepath.Join(other, "tax.py"), c.path("link.py")))
	climb := "../" + filepath.Base(other)
	for _, in := range []args{
		{"repo": other, "path": "tax.py"},
		{"path": filepath.Join(other, "tax.py")},
		{"path": climb + "/tax.py"},
		{"path": c.dir + "/" + climb + "/tax.py"},
		{"repo": c.dir + "/" + climb, "path": "tax.py"},
	} {
		c.refuse("file_summary", in, "outside what this server offers", "!add_tax")
	}
	for _, in := range []args{
		{"path": "link/tax.py"},
		{"path": c.path("link/tax.py")},
		{"path": c.path("link.py")},
		{"repo": c.path("link"), "path": "tax.py"},
		{"repo": "/nowhere", "path": "tax.py"},
		{"path": "/nowhere/tax.py"},
	} {
		c.refuse("file_summary", in, "!add_tax", "!"+other)
	}

	c.serve(Config{Paths: []string{"https://example.invalid/shop"}})
	c.refuse("map", nil, "no scan covers https://example.invalid/shop", "!"+other, "!"+c.dir)
}

func TestServedFolderReplacedByLink(t *testing.T) {
	c := connect(t, shop)
	other := folder(t, files{"tax.py": tax})
	c.scan(other, pipeline.Options{})
	must(t, os.RemoveAll(c.dir))
	must(t, os.Symlink(other, c.dir))
	c.refuse("map", nil, "leads elsewhere", "!tax", "!"+other)
}

func TestSeveralPathsAndAllRoots(t *testing.T) {
	c := newUser(t, shop)
	other := folder(t, files{"tax.py": tax})
	link := filepath.Join(folder(t, nil), "link")
	must(t, os.Symlink(other, link))
	c.scan(other, pipeline.Options{})
	for _, config := range []Config{{Paths: []string{c.dir, other}}, {Paths: []string{c.dir}, AllRoots: true}} {
		c.serve(config)
		c.want("map", nil, "total.go", "!tax.py")
		c.want("file_summary", args{"repo": other, "path": "tax.py"}, "Root "+other, "add_tax")
		c.want("file_summary", args{"path": filepath.Join(link, "tax.py")}, "Root "+other, "add_tax")
		c.refuse("map", args{"repo": "/nowhere"}, c.dir+", ", other)

		// A later scan of a folder inside the root does not change what paths mean.
		c.scan(c.path("cart"), pipeline.Options{})
		c.want("file_summary", args{"path": c.path("cart/total.go")}, "Root "+c.dir+",", "\ncart/total.go (go")
		c.want("map", args{"repo": c.path("mail")}, "send.py", "!total.go")
		c.want("map", args{"repo": c.path("mail"), "path": "."}, "send.py", "total.go")
	}
}

func TestSubfolderIsServedAlone(t *testing.T) {
	c := newUser(t, shop)
	c.write(files{"cartel/price.py": "price = 1\n"})
	c.scan(c.dir, pipeline.Options{})
	c.serve(Config{Paths: []string{c.path("cart")}})
	for _, in := range []args{{}, {"path": "."}, {"path": "cart/.."}, {"repo": c.path("cart"), "path": "./"}} {
		c.want("map", in, "Root "+c.dir+", only cart,", "total.go", "!send", "!mail")
		in["query"] = "price"
		c.want("search", in, "cart/total.go", "!send", "!cartel")
		c.want("concordance", in, "2 uses", "!send", "!cartel")
	}
	for _, path := range []string{"cart/total.go", "total.go", c.path("cart/total.go")} {
		c.want("file_summary", args{"path": path}, "\ncart/total.go (go")
	}
	for _, path := range []string{"mail/send.py", "cart/../mail/send.py", "../mail/send.py", c.path("mail/send.py"), "cartel/price.py"} {
		c.refuse("file_summary", args{"path": path}, "!receipt", "!nearest: mail", "!nearest: cartel")
	}
	c.refuse("map", args{"repo": c.dir}, "outside what this server offers")
	c.refuse("file_summary", args{"path": "send.py"}, "nearest: cart/total.go", "!mail")
	c.refuse("file_summary", args{"path": "."}, "is a folder", "!mail")

	c.write(files{"mail/.irisd.toml": "private_word = 1\n"})
	c.want("map", nil, "may be out of date", "!private_word", "!mail")
}

func TestChangesDoNotFollowMovesOutOfTheServedFolder(t *testing.T) {
	function := func(name string) string {
		return strings.ReplaceAll("def NAME(order):\n    NAME_rate = order.NAME_rate()\n    return NAME_rate * order.NAME_base\n\n\n", "NAME", name)
	}
	c := newUser(t, files{
		"pub/leaves.py":   function("one") + function("two") + function("three"),
		"pub/stays.py":    function("kept") + function("departs"),
		"priv/arrives.py": function("four") + function("five") + function("six") + function("hidden_before"),
		"priv/other.py":   function("hidden_always") + function("comes"),
	})
	c.scan(c.dir, pipeline.Options{})
	must(t, os.Remove(c.path("pub/leaves.py")))
	must(t, os.Remove(c.path("priv/arrives.py")))
	c.write(files{
		"priv/left.py":   function("one") + function("two") + function("three") + function("hidden_after"),
		"pub/stays.py":   function("kept") + function("comes"),
		"pub/arrived.py": function("four") + function("five") + function("six"),
		"priv/other.py":  function("hidden_always") + function("departs"),
	})
	c.serve(Config{Paths: []string{c.path("pub")}})
	c.want("changes", nil, "pub/leaves.py: removed", "pub/arrived.py: added", "comes added", "departs removed", "!priv", "!hidden")
	c.serve(Config{Paths: []string{c.dir}})
	c.want("changes", args{"path": "pub"}, "renamed from priv/arrives.py", "departs moved to priv/other.py", "hidden_after")
}

func TestScansOfOtherThanAWorkTree(t *testing.T) {
	c := newUser(t, shop)
	first := gittest.Commit(t, c.dir, shop)
	bare := filepath.Join(folder(t, nil), "shop.git")
	gittest.Run(t, c.dir, "clone", "--bare", c.dir, bare)
	roots := []string{bare, "file://" + c.dir}
	for _, root := range roots {
		c.scan(root, pipeline.Options{})
	}
	gittest.Commit(t, c.dir, files{"tax.py": tax})
	c.serve(Config{Paths: roots})
	for _, root := range roots {
		c.want("file_summary", args{"repo": root, "path": "cart/total.go"}, "Root "+root, "at commit "+first[:10], "not fetched", "!up to date")
		c.want("concordance", args{"repo": root, "query": "add_tax"}, "Do not take the name for unused", "!No uses")
		c.wantScans(root, 1)
	}

	c.serve(Config{Paths: []string{c.dir}, Rev: "HEAD~"})
	c.refuse("map", nil, "run irisd scan")
	c.scan(c.dir, pipeline.Options{Rev: "HEAD~"})
	c.scan(c.dir, pipeline.Options{})
	c.write(files{"new.py": "x = 1\n"})
	c.want("map", nil, "revision HEAD~, commit "+first[:10], "total.go", "!tax.py", "!new.py", "!up to date")
	c.wantScans(c.dir, 2)
}

func TestSingleFile(t *testing.T) {
	c := newUser(t, shop)
	c.serve(Config{Paths: []string{c.path("cart/total.go")}})
	c.want("file_summary", args{"path": c.path("cart/total.go")}, "functions: Total")
	c.write(files{"cart/total.go": total + "\nfunc Later() {}\n", "cart/tax.py": tax})
	c.want("file_summary", args{"path": "total.go"}, "Later")
	c.refuse("file_summary", args{"path": "tax.py"}, "!add_tax")
}

func TestStoredErrorsNameNoServer(t *testing.T) {
	const root = "https://example.invalid/shop"
	const failure = "http://models.internal.invalid/plainword/v1 refused the request (HTTP 400: cannot read def payroll(rate))"
	c := newUser(t, nil)
	must(t, c.db.SaveScan(&record.Scan{ID: "one", Root: root}, []record.Entry{{Path: "b.txt", Skipped: "not source"}}))
	must(t, c.db.SaveScan(&record.Scan{ID: "two", Root: root, Stopped: failure}, []record.Entry{{Path: "a.py", Failed: failure}}))
	c.serve(Config{Paths: []string{root}})
	clean := []string{"the server refused the request (HTTP 400)", "!models.internal", "!plainword", "!payroll"}
	c.want("changes", nil, clean...)
	c.want("map", nil, clean...)
	c.refuse("file_summary", args{"path": "a.py"}, clean...)
}
