package lex

import "testing"

var ruby, shell = New(Ruby), New(Shell)

func TestRuby(t *testing.T) {
	wantTokens(t, ruby, map[string]string{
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

func TestShell(t *testing.T) {
	wantTokens(t, shell, map[string]string{
		"$# ${#x} a#b # c":             "o:$ o:# o:$ o:{ o:# i:x o:} i:a o:# i:b c:# c",
		`log::warn run-it $a-b \' '\'`: `i:log::warn i:run-it o:$ i:a o:- i:b s:\' s:'\'`,
		`"$a ${b}$1 $(c "d") \$e"`:     `s:"$ i:a s: ${ i:b s:}$1 $( i:c s:"d" s:) \$e"`,
		"cat <<-E | a\n\t'$b\n\tE\nc":  "i:cat s:<<-E o:| i:a s:\t'$ i:b s:\n\tE i:c",
		"cat << 'E'\n$b\nE\n":          "i:cat s:<< 'E' s:$b\nE",
		"a <<<b $((1<<n))\nb":          "i:a o:<<< i:b o:$ o:( o:( n:1 o:<< i:n o:) o:) i:b",
	})
}
