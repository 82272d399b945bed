package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/dev/fakellm"
	"irisd/store"
)

const databasePage = 1024

// editDatabase changes the file behind irisd's back.
func editDatabase(t *testing.T, path string, edit func(*bolt.Tx) error) {
	t.Helper()
	file, err := bolt.Open(path, 0, nil)
	succeed(t, err)
	defer file.Close()
	succeed(t, file.Update(edit))
}

func TestDamageIsToldAndRepaired(t *testing.T) {
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("TEST_DAMAGE"), "6"))
	succeed(t, err)
	u := newUser(t, modules("order", 9))
	model := fakellm.New(t, fakellm.Analyst)
	scan := scanWith(model.URL, "--json", "--request-files", "1")
	path := u.newDatabase()
	u.ok(scan...)
	questions := u.records()["answers"]
	queries := [][]string{{"export"}, {"show", "part1/order1.py"}, {"kwic", "--json", "key"}, {"search", "--json", "order"}}
	var right []string
	for _, query := range queries {
		right = append(right, u.ok(query...))
	}
	sound, random := bytesOf(t, path), rand.New(rand.NewPCG(3, 4))

	type version struct {
		name string
		data []byte
		free bool // whether every answer survives
	}
	overwrite := func(from, to int) []byte {
		data := bytes.Clone(sound)
		copy(data[from:], bytes.Repeat([]byte{0xa5}, to-from))
		return data
	}
	versions := []version{
		{"meta 0", overwrite(0, databasePage), true},
		{"meta 1", overwrite(databasePage, 2*databasePage), true},
		{"both metas", overwrite(0, 2*databasePage), true},
		{"bucket name", bytes.ReplaceAll(sound, []byte("answers"), []byte("ansvers")), true},
		{"format", bytes.ReplaceAll(sound, []byte("format1"), []byte("format\xce")), true},
		{"one page left", sound[:databasePage], false},
	}
	for range rounds {
		page, cut, flipped := random.IntN(len(sound)/databasePage), databasePage+random.IntN(len(sound)-databasePage), bytes.Clone(sound)
		for range 1 + random.IntN(12) {
			// Every second flip is among a page's header and links.
			at := random.IntN(len(sound)/databasePage)*databasePage + random.IntN([]int{64, databasePage}[random.IntN(2)])
			flipped[at] ^= 1 << random.IntN(8)
		}
		versions = append(versions,
			version{fmt.Sprint("page ", page), overwrite(page*databasePage, (page+1)*databasePage), false},
			version{fmt.Sprint("cut at ", cut), sound[:cut], false}, version{"flips", flipped, false})
	}

	for _, v := range versions {
		t.Run(v.name, func(t *testing.T) {
			u := &user{t, u.dir, u.env}
			path := u.newDatabase()
			succeed(t, os.WriteFile(path, v.data, 0o600))
			checked, _, advice := u.try("db", "check")
			for i, query := range queries {
				status, out, log := u.try(query...)
				told := strings.Contains(out+log, "irisd db repair") || strings.Contains(log, "no scan covers")
				if (status != exitDone || out != right[i]) && (!told || checked == exitDone) {
					t.Errorf("check ended with %d, and %q with %d:\n%s%s", checked, query, status, out, log)
				}
			}
			succeed(t, os.WriteFile(path, v.data, 0o600))
			if checked != exitDone {
				wantText(t, advice, "run irisd db repair")
				wantText(t, u.ok("db", "repair"), path+".damaged-1")
				wantSame(t, "the damaged file is kept", bytes.Equal(bytesOf(t, path+".damaged-1"), v.data), true)
			}
			lost := questions - u.records()["answers"]
			var report struct{ Requests int }
			succeed(t, json.Unmarshal([]byte(u.ok(scan...)), &report))
			if report.Requests > lost || v.free && lost > 0 {
				t.Errorf("%d answers were lost, and the scan sent %d requests", lost, report.Requests)
			}
			for i, query := range queries {
				wantSame(t, query[0], u.ok(query...), right[i])
			}
			u.ok("db", "gc")
			u.records()
		})
	}
}

func TestResultWithoutItsSourceIsNotCached(t *testing.T) {
	u := newUser(t, shop)
	scan := scanWith(fakellm.New(t, fakellm.Analyst).URL, "--json")
	for _, name := range []string{"sources", "outlines"} {
		path := u.newDatabase()
		u.ok(scan...)
		editDatabase(t, path, func(tx *bolt.Tx) error {
			key, _ := tx.Bucket([]byte(name)).Cursor().First()
			return tx.Bucket([]byte(name)).Delete(key)
		})
		u.ok("db", "compact") // or repair would find it in a free page
		out, _ := u.run(exitFailed, "db", "check")
		wantText(t, out, name+"/", "is missing", "has lost its source or its outline")
		_, log := u.run(exitFailed, "db", "gc")
		wantText(t, log, "run irisd db repair")

		wantFields(t, u.ok("db", "repair", "--json"), map[string]string{"absent." + name: "1", "absent.results": "1"})
		wantFields(t, u.ok(scan...), map[string]string{"files.cached": "1", "files.reused": "1", "requests": "0"})
		wantFields(t, u.ok("db", "check", "--json"), map[string]string{"faults": "[]", "absent": "{}"})
		wantText(t, u.ok("db", "repair"), "left alone")
	}
}

func TestOtherFilesAreNotRepaired(t *testing.T) {
	u := newUser(t, shop)
	path := u.newDatabase()
	refused := func(reason string) {
		t.Helper()
		before := string(bytesOf(t, path))
		for _, command := range []string{"check", "repair", "compact", "gc"} {
			_, log := u.run(exitFailed, "db", command)
			wantText(t, log, reason)
		}
		wantSame(t, "the file is untouched", string(bytesOf(t, path)) == before, true)
	}
	_, log := u.run(exitFailed, "db", "repair")
	wantText(t, log, "there is no database")
	_, err := store.Open(path)
	succeed(t, err)
	editDatabase(t, path, func(tx *bolt.Tx) error { return tx.Bucket([]byte("irisd")).Put([]byte("format"), []byte("99")) })
	refused("upgrade irisd")
	succeed(t, os.WriteFile(path, bytes.Repeat([]byte("notes"), 9999), 0o600))
	refused("not an irisd database")
}
