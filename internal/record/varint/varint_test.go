package varint

import "testing"

func TestTextsAreReadBackUnlessCutShort(t *testing.T) {
	texts := [...]string{"", "caf\xe9", string(make([]byte, 300))}
	whole := AppendTexts(nil, texts[:]...)
	for end := range len(whole) + 1 {
		r := Reader[string]{Rest: string(whole[:end])}
		intact := [...]string{r.Text(), r.Text(), r.Text()} == texts
		if isWhole := end == len(whole); intact != isWhole || r.Broken == isWhole {
			t.Errorf("with %d of %d bytes, intact is %v and Broken is %v", end, len(whole), intact, r.Broken)
		}
	}
}
