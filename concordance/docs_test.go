package concordance

import (
	"os"
	"strings"
	"testing"
)

func TestEveryArgumentIsDocumented(t *testing.T) {
	page := string(must(os.ReadFile("../docs/algorithms.md")))
	for _, d := range Algorithms() {
		_, row, found := strings.Cut(page, "\n| "+d.Name+" |")
		row, _, _ = strings.Cut(row, "\n")
		if !found {
			t.Errorf("no row for %s", d.Name)
		}
		for _, a := range d.Arguments {
			if !strings.Contains(row, "`"+a.Name) {
				t.Errorf("the row for %s lacks %s", d.Name, a.Name)
			}
		}
	}
}
