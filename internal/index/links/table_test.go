package links

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/store"
)

func tableOf(p *pager, rows map[string]string) table {
	w := p.newTable()
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		w.add(row{key, rows[key]})
	}
	return w.finish()
}

func openDB(t *testing.T) *store.DB {
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestAnEditedTableHasThePagesOfANewOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	p := newPager(openDB(t), "root")
	rows := map[string]string{}
	edited := tableOf(p, rows)
	for round := range 200 {
		changes := map[string]string{}
		for range 1 + random.IntN(20) {
			changes[fmt.Sprint(random.IntN(100))] = strings.Repeat("x", random.IntN(3)*random.IntN(pageSize/4))
		}
		w := edited.edit()
		for _, key := range slices.Sorted(maps.Keys(changes)) {
			w.set(key, changes[key])
		}
		edited = w.finish()
		maps.Copy(rows, changes)
		maps.DeleteFunc(rows, func(_, value string) bool { return value == "" })

		if !slices.Equal(edited.pages, tableOf(p, rows).pages) || !maps.Equal(maps.Collect(edited.all), rows) || p.err != nil {
			t.Fatalf("round %d: the table differs from a new one: %v", round, p.err)
		}
		keys := slices.Sorted(maps.Keys(changes))
		for i, got := range edited.getAll(keys) {
			if key, value := keys[i], changes[keys[i]]; got != value || edited.get(key) != value {
				t.Fatalf("round %d: row %s has %d bytes, want %d", round, key, len(edited.get(key)), len(value))
			}
		}
	}
	if len(edited.pages) < 3 {
		t.Errorf("the table has only %d pages", len(edited.pages))
	}
}

func TestAnEditInAWideFolderMakesOnePage(t *testing.T) {
	rows := map[string]string{}
	for i := range 20_000 {
		rows[fmt.Sprintf("wide/file%d.go", i)] = "old"
	}
	p := newPager(openDB(t), "root")
	w := tableOf(p, rows).edit()
	before := len(p.unsaved)
	w.set("wide/file777.go", "new")
	w.finish()
	if made := len(p.unsaved) - before; made != 1 || before < 10 {
		t.Errorf("made %d pages, beside %d", made, before)
	}
}

func TestALargeGraphIsWrittenAheadAndReadOnDemand(t *testing.T) {
	db := openDB(t)
	saved := emptyTables(db, "root")
	saved.pager.writesAhead = true
	random := rand.NewChaCha8([32]byte{})
	rows := map[string]string{}
	for i := range smallGraph + 1 {
		value := make([]byte, pageSize)
		_, _ = random.Read(value[:pageSize/8])
		rows[fmt.Sprint(i)] = string(value)
	}
	saved.missing = tableOf(saved.pager, rows)
	if held := saved.pager.unsavedSize; held >= store.CommitSize {
		t.Errorf("%d bytes of new pages are in memory", held)
	}
	if err := saved.save(record.Key{1}); err != nil {
		t.Fatal(err)
	}
	loaded, err := loadTables(db, "root")
	if err != nil {
		t.Fatal(err)
	}
	if loaded.missing.get("77") != rows["77"] || len(loaded.pager.fetched) != 0 || len(loaded.pager.decoded) != 1 {
		t.Errorf("fetched %d pages and decoded %d: %v", len(loaded.pager.fetched), len(loaded.pager.decoded), loaded.pager.err)
	}

	if err := emptyTables(db, "root").save(record.Key{2}); err != nil {
		t.Fatal(err)
	}
	pages, err := db.LinksPages("root", saved.digests())
	if err != nil || slices.ContainsFunc(pages, func(page store.LinksPage) bool { return page != nil }) {
		t.Errorf("pages of the replaced graph are left: %v", err)
	}
	if err := saved.save(record.Key{3}); err == nil {
		t.Error("a graph was published without its pages")
	}
}
