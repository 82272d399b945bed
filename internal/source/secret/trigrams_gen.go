//go:build ignore

// This program prints trigrams.txt from the words that are common in some trees of
// source:
//
//	go run trigrams_gen.go GO/src/ PYTHON/lib/ NPM/ > trigrams.txt
package main

import (
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/text/words"
)

// minFolders keeps out the jargon and the test data of a few packages.
const minFolders = 6

func main() {
	folders := map[string]map[string]bool{}
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".go", ".py", ".js", ".md"}, filepath.Ext(path)) || strings.Contains(path, "test") {
			return err
		}
		text, err := os.ReadFile(path)
		for word := range words.All(string(text)) {
			word = strings.ToLower(word)
			if len(word) < 2 || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
				continue
			}
			if folders[word] == nil {
				folders[word] = map[string]bool{}
			}
			folders[word][filepath.Dir(path)] = true
		}
		return err
	}
	for _, root := range os.Args[1:] {
		if err := filepath.WalkDir(root, visit); err != nil {
			log.Fatal(err)
		}
	}
	trigrams := map[string]bool{}
	for word, in := range folders {
		// Nearly every short run of letters is the name of something.
		if len(in) < minFolders || len(word) <= 3 && len(in) < 5*minFolders {
			continue
		}
		for padded := "_" + word + "_"; len(padded) >= 3; padded = padded[1:] {
			trigrams[padded[:3]] = true
		}
	}
	for line := range slices.Chunk(slices.Sorted(maps.Keys(trigrams)), 30) {
		fmt.Println(strings.Join(line, " "))
	}
}
