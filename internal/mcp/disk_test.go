package mcp

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"irisd/internal/git/gittest"
)

func TestEveryToolFlagsFilesThatDiffer(t *testing.T) {
	c := connect(t, files{})
	gittest.Write(t, c.dir, shop)
	c.scan(c.dir, "")
	id, _ := c.firstBlock("cart/total.go")
	gittest.Write(t, c.dir, files{"cart/total.go": total + "\nfunc Unscanned() {}\n"})
	must(t, os.RemoveAll(filepath.Join(c.dir, "mail")))

	edited, removed := string(changed)+": cart/total.go\n", string(gone)+": mail/send.py\n"
	c.want("map", nil, edited, removed, "run: irisd scan "+c.dir)
	c.want("search", args{"query": "order"}, edited, removed)
	c.want("concordance", args{"query": "price"}, edited, removed)
	c.want("changes", nil, edited, removed)
	c.want("file_summary", args{"path": "mail/send.py"}, removed, "!total.go")
	c.want("read_block", args{"path": "cart/total.go", "block": id}, edited, "!send.py", "!Unscanned")

	c.scan(c.dir, "")
	c.want("map", nil, "Unscanned", "!disk", "!send.py")
	c.want("changes", nil, "mail/send.py: removed", "!disk")
}

func TestFileReplacedBySomethingElse(t *testing.T) {
	c := connect(t, shop)
	path, copied := filepath.Join(c.dir, "cart/total.go"), folder(t, shop)
	for _, replace := range []func() error{
		func() error { return syscall.Mkfifo(path, 0o600) },
		func() error { return os.Symlink(filepath.Join(copied, "cart/total.go"), path) },
		func() error { return os.Mkdir(path, 0o700) },
	} {
		must(t, os.Remove(path))
		must(t, replace())
		c.want("file_summary", args{"path": "cart/total.go"}, string(changed))
	}
	must(t, os.RemoveAll(filepath.Dir(path)))
	must(t, os.Symlink(filepath.Join(copied, "cart"), filepath.Dir(path)))
	c.want("file_summary", args{"path": "cart/total.go"}, string(unchecked))
}

func TestScansOfOtherThanAFolder(t *testing.T) {
	c := connect(t, shop)
	first := gittest.Commit(t, c.dir, shop)
	second := gittest.Commit(t, c.dir, files{"cart/total.go": total + "// More.\n"})
	c.scan(c.dir, first)
	c.want("file_summary", args{"path": "mail/send.py"}, "at commit "+first[:10], "!disk")
	c.want("file_summary", args{"path": "cart/total.go"}, string(changed), "but "+second[:10]+" is checked out")

	bare := filepath.Join(folder(t, nil), "shop.git")
	gittest.Run(t, c.dir, "clone", "--bare", c.dir, bare)
	for _, root := range []string{bare, "file://" + c.dir} {
		c.scan(root, "")
		c.want("file_summary", args{"repo": root, "path": "cart/total.go"}, "Root "+root, "no work tree", "!disk")
	}

	dir := folder(t, files{"total.go": total})
	single := filepath.Join(dir, "total.go")
	c.scan(single, "")
	c.want("file_summary", args{"path": single}, "functions: Total", "!disk")
	gittest.Write(t, dir, files{"total.go": "package cart\n"})
	c.want("file_summary", args{"repo": single, "path": "total.go"}, string(changed))
}
