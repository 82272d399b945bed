package irindex_test

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"irisd/irindex"
)

func randomMessages(rng *rand.Rand) []*irindex.Prompt {
	messages := make([]*irindex.Prompt, rng.IntN(4))
	for i := range messages {
		messages[i], _ = randomPrompt(rng, 4)
		if rng.IntN(3) == 0 {
			after, _ := randomPrompt(rng, 2)
			messages[i].Nest("after", after)
		}
	}
	return messages
}

func store(t testing.TB, p *irindex.Prompt) []byte {
	t.Helper()
	data, err := p.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTheMapHoldsBothWays(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		rendered := irindex.Render("seed", randomMessages(rng)...)
		for _, ir := range []*irindex.IR{rendered, parse(t, marshal(t, rendered))} {
			if ir.CheckTiling() != nil || slices.ContainsFunc(ir.Spans(), isEmpty) || !reflect.DeepEqual(ir.Spans(), rendered.Spans()) {
				t.Fatalf("wrong spans in %s", marshal(t, ir))
			}
			for c, text := range ir.Texts() {
				for offset, r := range []rune(text) {
					s, ok := ir.At(c, offset)
					if !ok || []rune(s.Text)[offset-s.Start] != r || !reflect.DeepEqual(ir.ByElement(s.ElementID), []irindex.Span{s}) {
						t.Fatalf("offset %d of %q leads to %+v", offset, text, s)
					}
				}
			}
			for _, s := range ir.Spans() {
				e, _ := ir.Element(s.ElementID)
				first, _ := ir.At(s.Chunk, s.Start)
				last, _ := ir.At(s.Chunk, s.End-1)
				if first.ElementID != e.ID || last.ElementID != e.ID || viaJSON[element](t, e).Value != s.Text {
					t.Fatalf("%+v does not lead back from %+v", e, s)
				}
				same := func(other irindex.Span) bool { return other.ElementID == e.ID }
				if s.Type == irindex.Interpolation && !slices.ContainsFunc(ir.ByKey(s.Key.(string)), same) {
					t.Fatalf("%+v is not found by its key", s)
				}
			}
		}
	}
}

func TestBinaryRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		p, back := irindex.New().List("all", randomMessages(rng)), new(irindex.Prompt)
		data := store(t, p)
		if err := back.UnmarshalBinary(data); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(store(t, back), data) || !bytes.Equal(marshal(t, irindex.Render("s", back)), marshal(t, irindex.Render("s", p))) {
			t.Fatalf("%q came back changed", p)
		}
		if cut := rng.IntN(len(data)); back.UnmarshalBinary(data[:cut]) == nil || back.UnmarshalBinary(append(data, 0)) == nil {
			t.Fatalf("%q was read though cut at %d or lengthened", p, cut)
		}
	}
	if _, err := nest(1001).MarshalBinary(); err == nil {
		t.Error("wrote a prompt too deep to be read")
	}
}

// Databases hold these bytes, and people note down these ids.
func TestStoredFormAndIDsStay(t *testing.T) {
	data, _ := hex.DecodeString("01" + "03016b04612e676f0168" + "00" + "010102" + "0a" + "0001" + "01010002000604" + "01" + "3cc3a93e")
	p := new(irindex.Prompt)
	if err := p.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	wantJSON(t, "the quote", irindex.Render("seed", p).ByKey("k"), []irindex.Span{{
		Start: 1, End: 2, ElementID: "dcdfe88e-ca91-4f5c-8211-4609f6f51bda", Type: irindex.Interpolation, Key: "k", Path: []string{}, Text: "é",
		Location: &irindex.Location{Filename: "a.go", Filepath: "a.go", Line: 3, EndLine: 5, Hash: "h"},
	}})
	if !bytes.Equal(store(t, p), data) {
		t.Errorf("wrote %x, want %x", store(t, p), data)
	}
}

func TestEachMessageIsAChunk(t *testing.T) {
	ir := irindex.Render("", nil, irindex.New().Text("a").Value("k", "b"), irindex.New())
	wantJSON(t, "the texts", ir.Texts(), []string{"", "ab", ""})
}

func FuzzUnmarshalBinary(f *testing.F) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 8 {
		f.Add(store(f, irindex.New().List("all", randomMessages(rng))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p := new(irindex.Prompt)
		if p.UnmarshalBinary(data) != nil {
			return
		}
		if err := parse(t, marshal(t, irindex.Render("", p))).CheckTiling(); err != nil {
			t.Error(err)
		}
		if err := p.UnmarshalBinary(store(t, p)); err != nil {
			t.Error(err)
		}
	})
}
