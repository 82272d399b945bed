package outline

import (
	"strings"
	"testing"

	"irisd/internal/text/lex"
)

func TestRubyTokens(t *testing.T) {
	wantTokens(t, named("ruby"), map[string]string{
		"a.empty? b! c!=d @e?1:2":                "i:a o:. i:empty? i:b! i:c o:!= i:d o:@ i:e o:? n:1 o:: n:2",
		"%w[a [b] '] + %(#{c}) % d":              "s:%w[a [b] '] o:+ s:%(#{ i:c s:}) o:% i:d",
		"%Q{a#{b}{c}} d":                         "s:%Q{a#{ i:b s:}{c}} i:d",
		"split /'#/; a / b":                      "i:split s:/'#/ o:; i:a o:/ i:b",
		"def /(a) $' == ?\"":                     "k:def o:/ o:( i:a o:) i:$' o:== s:?\"",
		"=begin\n'\n=end\na\n__END__\n'":         "c:=begin\n'\n=end i:a s:__END__\n'",
		"f(<<~A, <<'B')\n'#{c}\n  A\n#{d}\nB\ne": "i:f o:( s:<<~A o:, s:<<'B' o:) s:'#{ i:c s:}\n  A s:#{d}\nB i:e",
		"class <<self\na <<b\nself\nc":           "k:class o:<< k:self i:a o:<< i:b k:self i:c",
		"<<A\n#{<<B}\nA\nb\nB":                   "s:<<A s:#{ s:<<B s:}\nA i:b i:B",
	})
}

func TestBashTokens(t *testing.T) {
	wantTokens(t, named("bash"), map[string]string{
		"$# ${#x} a#b # c":             "o:$ o:# o:$ o:{ o:# i:x o:} i:a o:# i:b c:# c",
		`log::warn run-it $a-b \' '\'`: `i:log::warn i:run-it o:$ i:a o:- i:b s:\' s:'\'`,
		`"$a ${b}$1 $(c "d") \$e"`:     `s:"$ i:a s: ${ i:b s:}$1 $( i:c s:"d" s:) \$e"`,
		"cat <<-E | a\n\t'$b\n\tE\nc":  "i:cat s:<<-E o:| i:a s:\t'$ i:b s:\n\tE i:c",
		"cat << 'E'\n$b\nE\n":          "i:cat s:<< 'E' s:$b\nE",
		"a <<<b $((1<<n))\nb":          "i:a o:<<< i:b o:$ o:( o:( n:1 o:<< i:n o:) o:) i:b",
	})
}

func wantTokens(t *testing.T, l *Language, cases map[string]string) {
	t.Helper()
	for src, want := range cases {
		var got []string
		for _, token := range l.Tokens(src) {
			got = append(got, token.Kind.String()[:1]+":"+token.Text(src))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %s\nwant %s", src, strings.Join(got, " "), want)
		}
	}
}

func FuzzTokensCoverTheSource(f *testing.F) {
	for _, seed := range []string{"a `b${c}` 'd", `f"{`, "/*/*", `"\`, "`${`${", "x = /a\\", "f <<A, <<'B'\n#{%w(a)}$(b)\nA\nB", `"${#a} $`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for _, l := range languages {
			at := int32(0)
			for _, token := range append(l.Tokens(src), lex.Token{Start: int32(len(src)), End: int32(len(src)) + 1}) {
				if token.Start < at || token.End <= token.Start {
					t.Fatalf("%+v is empty, or overlaps the token before", token)
				}
				if gap := src[at:token.Start]; strings.ContainsFunc(gap, func(r rune) bool { return r > ' ' }) {
					t.Fatalf("%q is in no token", gap)
				}
				at = token.End
			}
		}
	})
}
