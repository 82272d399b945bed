package decode

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func expectText(t *testing.T, raw, want, wantEncoding string) {
	t.Helper()
	if text, encoding, err := Text([]byte(raw)); text != want || encoding != wantEncoding || err != nil {
		t.Errorf("Text(%q) = %q, %q, %v; want %q, %q", raw, text, encoding, err, want, wantEncoding)
	}
}

func encode(t *testing.T, c charset, text string) string {
	t.Helper()
	raw, err := c.codec.NewEncoder().String(text)
	if err != nil {
		t.Fatalf("%q in %s: %v", text, c.name, err)
	}
	return raw
}

var examples = []struct{ raw, text, encoding string }{
	{"", "", ""},
	{"a\nb\r\nc\rd\r\r\né", "a\nb\nc\nd\n\né", ""},
	{"\uFEFF// a\r\n", "// a\n", "UTF-8 with BOM"},
	{"\xFF\xFE", "", "UTF-16LE"},
	{"s = '\x00'\n", "s = '\x00'\n", ""},
	{"sep = '\x00';\n", "sep = '\x00';\n", ""},
	{"# caf\xE9\n", "# café\n", "Windows-1252"},
	{"# é ü \xFF\n", "# é ü \uFFFD\n", "UTF-8 with invalid bytes"},
	{"\uFEFF# \xE9\n", "# \uFFFD\n", "UTF-8 with invalid bytes"},
	{"# coding: latin-1\né", "# coding: latin-1\né", ""},
	{"# coding: latin-1\n\xE9", "# coding: latin-1\né", "ISO-8859-1"},
	{"#!/bin/ruby\r# encoding: KOI8-R\r\xC4\xC1", "#!/bin/ruby\n# encoding: KOI8-R\nда", "KOI8-R"},
	{"/* -*- coding: iso-latin-2-dos -*- */\xB3", "/* -*- coding: iso-latin-2-dos -*- */ł", "ISO-8859-2"},
	{"# vim: fileencoding=cp866\n\xA4\xA0", "# vim: fileencoding=cp866\nда", "IBM866"},
	{"# coding: utf-8\ncaf\xE9", "# coding: utf-8\ncafé", "Windows-1252"},
	{"# coding: euc-jp\ncaf\xE9\n", "# coding: euc-jp\ncafé\n", "Windows-1252"},
	{"\n\n# coding: koi8-r\ncaf\xE9", "\n\n# coding: koi8-r\ncafé", "Windows-1252"},
}

func TestText(t *testing.T) {
	for _, e := range examples {
		expectText(t, e.raw, e.text, e.encoding)
	}
}

func TestWideEncodings(t *testing.T) {
	for _, text := range []string{"x = 1\n", "// 合計を一つ返す 😀\nint f();\n", strings.Repeat("a😀\n ", 2000)} {
		for _, c := range wideCharsets {
			for _, mark := range []string{"", bom} {
				for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
					expectText(t, encode(t, c.charset, mark+strings.ReplaceAll(text, "\n", lineEnd)), text, c.name)
				}
			}
		}
	}
}

func TestGuesses(t *testing.T) {
	japanese := []string{"ソケットを閉じる", "顧客情報の一覧表", "初期化処理", "キャッシュが古ければ捨てる。"}
	for c, comments := range map[charset][]string{
		shiftJIS:    japanese,
		eucJP:       japanese,
		gb18030:     {"关闭连接并释放资源", "如果缓存过期，则丢弃。", "用户登录"},
		big5:        {"關閉連線並釋放資源", "如果快取過期，則丟棄。", "使用者登入"},
		eucKR:       {"연결을 닫고 자원을 해제한다", "캐시가 오래되면 버립니다.", "사용자 로그인"},
		windows1251: {"Закрывает соединение", "если кэш устарел, удалить его", "ВНИМАНИЕ", "Закриває з'єднання"},
		windows1252: {"Größe ändern", "déjà créé à l’été", "© 2001", "configuração não válida", "it’s “quoted” – so", "¿Qué año?"},
	} {
		for _, comment := range comments {
			text := "// " + comment + "\nclass A {}\n"
			expectText(t, encode(t, c, text), text, c.name)
		}
	}
}

func TestBinary(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, raw := range []string{
		"\x89PNG\r\n\x1A\n\x00\x00\x00\rIHDR", "\x7FELF\x02\x01\x01\x00\x00\x00", "\x00", strings.Repeat("\x00", 512),
		strings.Repeat("\x01\x00\x02\x00", 64), "\xFF\xFE\x01\x00\x02\x00", string(noise),
	} {
		if _, encoding, err := Text([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%.20q was read as %q", raw, encoding)
		}
	}
}

func TestPlainTextIsCopiedOnce(t *testing.T) {
	raw := []byte(strings.Repeat("é = 1\r\n", 1000))
	if n := testing.AllocsPerRun(10, func() { _, _, _ = Text(raw) }); n != 1 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzText(f *testing.F) {
	for _, e := range examples {
		f.Add([]byte(e.raw))
	}
	f.Add([]byte("\xFE\xFF\x00a\xD8\x00\x00\r"))
	f.Add([]byte("/* \x83\x5C\x81\x5B\x83\x58 generated */"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, encoding, err := Text(raw)
		if err != nil && !errors.Is(err, ErrBinary) {
			t.Fatal(err)
		}
		if !utf8.ValidString(text) || strings.Contains(text, "\r") || strings.HasPrefix(text, bom) {
			t.Errorf("%q is not normalised", text)
		}
		if err == nil && encoding == "" && !strings.Contains(string(raw), "\r") && text != string(raw) {
			t.Errorf("plain text became %q", text)
		}
	})
}
