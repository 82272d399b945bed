package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"irisd/internal/record"
)

// childrenOf reads lines of the form "name|intent|files".
func childrenOf(lines []string) []record.Child {
	var children []record.Child
	for _, line := range lines {
		fields := strings.Split(line+"||", "|")
		files, _ := strconv.Atoi(fields[2])
		children = append(children, record.Child{Name: fields[0], Intent: fields[1], Files: max(1, files)})
	}
	return children
}

func TestFolder(t *testing.T) {
	for _, c := range []struct {
		kind, name string
		children   []string
		want       string
	}{
		{"no children", "x", nil, "Holds no source files."},
		{"one child", "com", []string{"shop/|Sells books.|9"}, "Sells books."},
		{"one empty file", "x", []string{"__init__.py|Empty file."}, "Holds only an empty file."},
		{"front file", "jar", []string{"doc.go|Stores cookies.", "expiry.go|Drops old cookies."}, "Stores cookies."},
		{"front file that re-exports", "web", []string{"__init__.py|Re-exports names from app.", "app.py", "views.py"}, "Covers app and views."},
		{"front file that defines", "web", []string{"mod.rs|Defines the Wheel type, with poll and insert.", "level.rs", "slot.rs"}, "Covers level and slot."},
		{"namesake", "log", []string{"log.go|Implements a simple logger.", "rich/|Provides structured logging.|30"}, "Implements a simple logger."},
		{"package comment", "csv", []string{"reader.go|Package csv reads, writes and checks tables.", "csv.go|Implements a lexer."}, "Reads, writes and checks tables."},
		{"package of one file", "jar", []string{"a.go|Package jar is a store of cookies."}, "A store of cookies."},
		{"program named like the folder", "shop", []string{"cmd/|Shop sells books.|2", "cart/|Sums prices.|9", "stock/||9"}, "Shop sells books."},
		{"source folder", "shop", []string{"src/|Sells books.|20", "tests/|Tests carts.|90", "examples/|Shows a shop.|40", "setup.py"}, "Sells books."},
		{"by size", "app", []string{"auth/||3", "billing/||9", "cache/||5", "docs/||50"}, "Covers billing, cache and auth."},
		{"through a container", "app", []string{"internal/|Covers storage and parser.|12", "server/||5"}, "Covers storage, server and parser."},
		{"shared word", "db", []string{"table_iterator.cc", "block_iterator.cc", "cache.cc", "cache.h", "log.cc"}, "Covers cache, iterators and log."},
		{"shared kind", "x", []string{"ClientException.php", "ServerException.php", "TimeoutException.php"}, "Covers exceptions for client, server and timeout."},
		{"platforms", "sys", []string{"pipe_linux.go", "pipe_windows.go", "clock.go"}, "Covers pipe and clock."},
		{"only tests", "x", []string{"test_cart.py", "test_order.py", "conftest.py"}, "Tests cart and order."},
		{"tests and helpers", "tests", []string{"__init__.py|Makes this a package.", "cart.py", "order.py"}, "Tests cart and order."},
		{"examples", "examples", []string{"chat/||4", "proxy/||2"}, "Holds examples for chat and proxy."},
		{"nothing to read", "", []string{"a.c", "b.c"}, "Holds source files."},
	} {
		children := childrenOf(c.children)
		for range 2 {
			if got := Folder(c.name, children); got != c.want {
				t.Errorf("%s: got %q, want %q", c.kind, got, c.want)
			}
			slices.Reverse(children)
		}
	}
}

func TestFolderOfThousands(t *testing.T) {
	var lines []string
	for i := range 5000 {
		lines = append(lines, fmt.Sprintf("very_long_name%d_of_part%d_piece%d.go|Defines thing %d.", i, i%70, i%900, i))
	}
	if got := Folder("big", childrenOf(lines)); countWords(got) > maxFolderWords || !strings.HasSuffix(got, " and more.") {
		t.Errorf("got %q", got)
	}
}
