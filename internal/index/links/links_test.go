package links_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"irisd/internal/index/links"
	"irisd/internal/record"
)

var (
	update = flag.Bool("update", false, "rewrite what the archives want")
	edits  = flag.Int("edits", 12, "random edits to make to each archive")
)

func TestArchives(t *testing.T) {
	eachArchive(t, func(t *testing.T, a archive) {
		r := newRepository(t)
		g := r.open(r.scan(a.files))
		got := describe(t, g)
		if *update {
			text, _, _ := strings.Cut(string(must(os.ReadFile(a.path))(t)), wantLine)
			must(0, os.WriteFile(a.path, []byte(text+wantLine+got), 0o644))(t)
		} else if got != a.want {
			t.Errorf("got\n%s\nwant\n%s", got, a.want)
		}
		for _, file := range g.Files() {
			wantMentionsAgree(t, g, file)
		}
	})
}

func TestUnloadingBetweenFilesChangesNoLink(t *testing.T) {
	eachArchive(t, func(t *testing.T, a archive) {
		r := newRepository(t)
		scan := r.scan(a.files)
		wantSameGraph(t, must(links.ResolveUnloading(t.Context(), r.db, scan))(t), r.open(scan), "with unloading")
	})
}

// wantMentionsAgree checks that a file's mentions and its references say the same.
func wantMentionsAgree(t *testing.T, g *links.Graph, file string) {
	t.Helper()
	mentioned := map[links.Reference]bool{}
	for _, m := range must(g.Mentions(file))(t) {
		m.Line = 0
		mentioned[m.Reference] = true
	}
	referenced := map[links.Reference]bool{}
	for _, ref := range must(g.References(file))(t) {
		ref.Line = 0
		referenced[ref] = true
	}
	if !maps.Equal(mentioned, referenced) {
		t.Errorf("%s has the mentions\n%v\nand the references\n%v", file, mentioned, referenced)
	}
}

// The edits break the code too, so this also shows that readers accept any input.
func TestEditsGiveTheLinksOfACleanScan(t *testing.T) {
	eachArchive(t, func(t *testing.T, a archive) {
		random := rand.New(rand.NewPCG(1, uint64(len(a.path))))
		r := newRepository(t)
		files := maps.Clone(a.files)
		r.scan(files)
		for step := range *edits {
			what := editAtRandom(random, files, a.files)
			scan := r.scan(files)
			clean, _, err := links.ResolveFrom(r.db, scan, "")
			when := fmt.Sprintf("after edit %d, %s", step, what)
			updated := r.open(scan)
			wantSameGraph(t, updated, must(clean, err)(t), when)
			if !reflect.DeepEqual(updated.Pages(), clean.Pages()) {
				t.Fatalf("%s, the pages are %v, and in a clean graph %v", when, updated.Pages(), clean.Pages())
			}
		}
	})
}

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

func editAtRandom(random *rand.Rand, files, original map[string]string) (what string) {
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	names := slices.Sorted(maps.Keys(original))
	name := pick(names)
	text := original[name]
	if _, exists := files[name]; !exists || text == "" || random.IntN(4) == 0 {
		maps.Copy(files, original)
		return "restoring all files"
	}
	switch random.IntN(6) {
	case 0:
		delete(files, name)
		return "deleting " + name
	case 1:
		moved := path.Join(path.Dir(pick(names)), path.Base(name))
		delete(files, name)
		files[moved] = text
		return "moving " + name + " to " + moved
	case 2:
		files[name] = text[:random.IntN(len(text))]
	case 3:
		lines := slices.Collect(strings.Lines(text))
		at := random.IntN(len(lines))
		files[name] = strings.Join(slices.Delete(lines, at, at+1), "")
	default:
		words := append(identifier.FindAllString(text, -1), "other")
		files[name] = strings.Replace(text, pick(words), pick(words), 1+random.IntN(3))
	}
	return "changing " + name + " to\n" + files[name]
}

func wantSameGraph(t *testing.T, got, want *links.Graph, when string) {
	t.Helper()
	if got, want := describe(t, got), describe(t, want); got != want {
		t.Fatalf("%s, the graph is\n%s\nand a clean one\n%s", when, got, want)
	}
	if !maps.Equal(got.Ranks(), want.Ranks()) {
		t.Fatalf("%s, the ranks are %v, and in a clean graph %v", when, got.Ranks(), want.Ranks())
	}
	for _, file := range want.Files() {
		if !reflect.DeepEqual(got.From(file), want.From(file)) || !reflect.DeepEqual(got.To(file), want.To(file)) {
			t.Fatalf("%s, the links of %s are %v, and in a clean graph %v", when, file, got.From(file), want.From(file))
		}
	}
}

func TestAnEditResolvesOnlyWhatItTouches(t *testing.T) {
	const library = "package lib\n\ntype Cart struct{}\n\nfunc New() *Cart { return nil }\n\nfunc Other() {}\n"
	files := map[string]string{"go.mod": "module m\n", "lib/lib.go": library}
	for i := range 10 {
		name := []string{"New", "Other"}[i%2]
		files[fmt.Sprintf("user%d/user.go", i)] = fmt.Sprintf("package user%d\n\nimport \"m/lib\"\n\nfunc F() { lib.%s() }\n", i, name)
	}
	for _, c := range []struct {
		edit, text string
		want       int
	}{
		{"a body", strings.Replace(library, "return nil", "return &Cart{}", 1), 1},
		{"a new function", "// Moved down.\n" + library + "\nfunc Added() {}\n", 1},
		{"a result", strings.Replace(library, "*Cart", "error", 1), 6},
	} {
		r := newRepository(t)
		edited := maps.Clone(files)
		edited["lib/lib.go"] = c.text
		earlier := r.scan(edited)
		r.scan(files)
		_, resolved, err := links.ResolveFrom(r.db, earlier, earlier.Root)
		if err != nil || resolved != c.want {
			t.Errorf("%s: resolved %d files, want %d: %v", c.edit, resolved, c.want, err)
		}
	}
}

func TestAnEarlierScanKeepsItsLinks(t *testing.T) {
	a := readArchive(t, "testdata/go.txt")
	r := newRepository(t)
	first := r.scan(a.files)
	delete(a.files, "cart/total.go")
	second := r.scan(a.files)
	if got := describe(t, r.open(first)); got != a.want {
		t.Errorf("the earlier scan has\n%s\nwant\n%s", got, a.want)
	}
	if _, resolved, err := links.ResolveFrom(r.db, second, second.Root); err != nil || resolved != 0 {
		t.Errorf("the stored graph is not the current scan's: %d files to resolve, %v", resolved, err)
	}
}

func TestEntriesNeedNoResults(t *testing.T) {
	r := newRepository(t)
	scan := r.scan(readArchive(t, "testdata/go.txt").files)
	entries := must(r.db.Entries(scan.Snapshot, ""))(t)
	for i := range entries {
		entries[i].Result = record.Key{}
	}
	got := must(links.Resolve(t.Context(), r.db, "/elsewhere/project", entries))(t)
	wantSameGraph(t, got, r.open(scan), "without results")
}

func TestAGraphOutlastsItsPages(t *testing.T) {
	a := readArchive(t, "testdata/go.txt")
	r := newRepository(t)
	g := r.open(r.scan(a.files))
	g.ForgetPages()
	r.scan(map[string]string{"other.go": "package other\n"})
	if got := describe(t, g); got != a.want || g.Err() != nil {
		t.Errorf("after a later scan the graph has\n%s\nwant\n%s\n%v", got, a.want, g.Err())
	}
}

func TestAFailureToReadIsReported(t *testing.T) {
	r := newRepository(t)
	g := r.open(r.scan(readArchive(t, "testdata/go.txt").files))
	g.ForgetPages()
	must(0, os.Rename(r.dbPath, r.dbPath+".away"))(t)
	if g.Has("cart/total.go") || g.Err() == nil {
		t.Error("the graph was read without its database")
	}
	must(0, os.Rename(r.dbPath+".away", r.dbPath))(t)
	if !g.Has("cart/total.go") {
		t.Error("the graph has not recovered")
	}
}

func TestFilesBeside(t *testing.T) {
	files := map[string]string{}
	for _, name := range strings.Fields("a.py a/b.py a/b/c.py a/b0.py a/c.txt a/d/e/f.py a/z.py a0.py") {
		files[name] = "x = 1\n"
	}
	r := newRepository(t)
	g := r.open(r.scan(files))
	for file, want := range map[string]string{"a/z.py": "a/b.py a/b0.py a/z.py", "a.py": "a.py a0.py", "a/d/x.py": ""} {
		if got := strings.Join(g.FilesBeside(file), " "); got != want {
			t.Errorf("beside %s are %q, want %q", file, got, want)
		}
	}
}
