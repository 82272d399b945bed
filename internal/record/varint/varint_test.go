package varint

import "testing"

func TestTextsAreReadBackUnlessCutShort(t *testing.T) {
	whole := AppendTexts(nil, "", "caf\xe9", string(make([]byte, 300)))
	for end := range len(whole) + 1 {
		r := Reader[string]{Rest: string(whole[:end])}
		intact := r.Text() == "" && r.Text() == "caf\xe9" && len(r.Text()) == 300
		if isWhole := end == len(whole); intact != isWhole || r.Broken == isWhole {
			t.Errorf("with %d of %d bytes, intact is %v and Broken is %v", end, len(whole), intact, r.Broken)
		}
	}
}
