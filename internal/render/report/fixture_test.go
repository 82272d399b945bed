package report

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/query"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// markup would run, or make a request, if it were ever parsed. It has no slash,
// so that it can be in a file's name, and no quote, so that it can be in JSON.
const markup = `<img src=x onerror=alert(1)>`

const (
	hostilePath = "odd #?%+& " + markup + "/__proto__.py"
	password    = "Zq8vLm2Xw9Rt4Yp7"
)

const cart = `// Package cart prices a shopper's order.
package cart

// Cart is one shopper's open order.
type Cart struct{ Items []int }

// Total adds up the items: 🛒.
func (c *Cart) Total() int {
	return f(c.Items) + 42
}

func f(x []int) int {
	n := 0
	for _, v := range x {
		n += v
	}
	return n
}

// Receipt words what was bought.
func Receipt(c *Cart) string {
	return "thank you"
}

// Refund gives the money back.
func Refund(c *Cart) int {
	return -c.Total()
}

const password = "` + password + `"
`

// A shop is a small repository, and the database of its scans.
type shop struct {
	testing.TB
	dir   string
	db    *store.DB
	model llm.Config
}

// newShop scans a repository twice with a model that puts markup in all it says.
func newShop(t testing.TB) *shop {
	server := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(c)
		response.Text = strings.NewReplacer("Keeps the rules", markup, "Does one", markup, "Number 1", markup, "unclear name", markup).Replace(response.Text)
		return response
	})
	s := emptyShop(t)
	s.model = llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key}
	s.write("cart/total.go", strings.Replace(cart, "-c.Total()", "0", 1))
	s.write("cart/old.py", "def forgotten():\n    return 1\n")
	s.write("notes "+markup+".txt", "\x00\x01\x02 Binary, and so skipped.\x00\x00\x00")
	s.scan()

	s.write("cart/total.go", cart)
	s.write(hostilePath, fmt.Sprintf("# </script><!-- %s\ndef send(order):\n    return '</script>%[1]s' + order.Total\n", markup))
	if err := os.Remove(filepath.Join(s.dir, "cart/old.py")); err != nil {
		t.Fatal(err)
	}
	s.scan()

	must(kwic.Run(t.Context(), s.db, kwic.Request{Query: record.ConcordanceQuery{Text: "Total"}, Place: s.place(""), SaveAs: "totals"}))
	return s
}

func emptyShop(t testing.TB) *shop {
	dir := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "shop <b>")
	return &shop{TB: t, dir: dir, db: must(store.Open(filepath.Join(t.TempDir(), "irisd.db")))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *shop) write(path, text string) {
	path = filepath.Join(s.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s *shop) scan() {
	options := pipeline.Options{Model: s.model}
	if s.model.Model != "" {
		options.Strategy, options.Prices = "two-stage", []string{"1/5"}
	}
	must(must(pipeline.New(options)).Scan(s.Context(), s.db, s.dir))
}

func (s *shop) place(path string) *query.Place {
	return must(query.Locate(s.db, filepath.Join(s.dir, path)))
}

func (s *shop) report(path string, options Options) *Report {
	return must(Open(s.place(path), options))
}

// saved writes the report to disk, and returns its URL.
func (s *shop) saved(options Options) string {
	path := filepath.Join(s.TempDir(), "report.html")
	if err := WriteFile(s.Context(), path, s.place(""), options); err != nil {
		s.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}
