package decode

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The East Asian encodings share most of their byte ranges, so what tells them
// apart is whether frequent characters come out. These are frequent in prose
// and in comments on code.
const (
	commonPunctuation = "、。，：；（）「」！？　"
	commonJapanese    = "日本語人年大中一出入力行列数値文字名前関変定義設取得処理実時間場合使用作成表示返結果初期化終了開始確認計算読込書削除追加更新検索情報番号対象指必要配型引機能画面登録金額注商品"
	commonSimplified  = "的一是不了在人有我这个们中来上大为和国地到以时要就出会可也你对生能而子那得于下自之年过发后作里用行所然成方多经法如同现当没动面起定分还进好小部其些主理本前开但因只从实数据文件函返回参值类型取设置初始化错误信息请求处结果获名称字符串计算列表创建删除加更新查询户配注释测试输入单总价格世界"
	commonTraditional = "的一是不了在人有我這個們中來上大為和國地到以時要就出會可也你對生能而子那得於下自之年過發後作裡用行所然成方多經法如同現當沒動面起定分還進好小部其些主理本前開但因只從實數資料文件檔案函式傳回參值類型取設置初始化錯誤訊息請求處結果名稱字串計算列表建立刪除加更新查詢使者註解測試輸入單總價格世界"
	commonKorean      = "이다는의에을를하가고지한로서기사은리도자수시정대어인일있나니스트합해으부적전상제보면만들그것할된되없과와터함값성생용데문파력출반환설초화처결경우요변호행실확메드목록번계산주글안녕세입"
)

// A fit scores one character outside ASCII, given its neighbours. Scores are
// on one scale: about 2 for each byte that looks right.
type fit func(before, r, after rune) int

// guess returns the legacy encoding in which raw reads most like language.
// The first candidate wins a tie.
func guess(raw []byte) charset {
	sample := sampleOf(raw)
	best, bestScore := windows1252, math.MinInt
	for _, candidate := range []struct {
		charset
		fit fit
	}{
		{windows1252, fitWestern},
		{windows1251, fitCyrillic},
		{shiftJIS, fitJapanese},
		{gb18030, fitEastern(commonSimplified, unicode.Han)},
		{eucJP, fitJapanese},
		{eucKR, fitEastern(commonKorean, unicode.Hangul)},
		{big5, fitEastern(commonTraditional, unicode.Han)},
	} {
		if s := score(candidate.decode(sample), candidate.fit); s > bestScore {
			best, bestScore = candidate.charset, s
		}
	}
	return best
}

// sampleOf returns the first few kilobytes of words that are not pure ASCII.
// No candidate has white space inside a character.
func sampleOf(raw []byte) []byte {
	const size = 8192
	var sample []byte
	for word := range bytes.FieldsFuncSeq(raw, func(r rune) bool { return r <= ' ' }) {
		i := slices.IndexFunc(word, func(c byte) bool { return c >= utf8.RuneSelf })
		if i < 0 {
			continue
		}
		word = word[max(i-1, 0):]
		if sample = append(append(sample, word[:min(len(word), size)]...), ' '); len(sample) >= size {
			break
		}
	}
	return sample
}

func score(decoded []byte, fit fit) int {
	const undecodable = -10
	runes := []rune(" " + string(decoded) + " ")
	total := 0
	for i, r := range runes {
		if r == utf8.RuneError {
			total += undecodable
		} else if r >= utf8.RuneSelf {
			total += fit(runes[i-1], r, runes[i+1])
		}
	}
	return total
}

// fitWestern expects accents and typographic marks to stand among ASCII.
func fitWestern(before, r, after rune) int {
	switch {
	case before >= utf8.RuneSelf && after >= utf8.RuneSelf:
		return -1
	case unicode.IsLetter(r) && (isASCIILetter(before) || unicode.IsLower(r) && r > 'ß' && r <= 'ÿ' && isASCIILetter(after)):
		return 2
	case before < utf8.RuneSelf && after < utf8.RuneSelf && strings.ContainsRune("‘’“”–—…©®°€£§«»±µ×\u00A0àéèÀÉÄÖÜÅ", r):
		return 2
	}
	return 0
}

// fitCyrillic expects whole words of Cyrillic, with capitals only in front.
func fitCyrillic(before, r, after rune) int {
	switch {
	case !isRussian(r):
		return 0
	case isASCIILetter(before) || isASCIILetter(after), unicode.IsLower(before) && unicode.IsUpper(r):
		return -2
	case !isRussian(before) && !isRussian(after):
		return 0
	case unicode.IsLower(r):
		return 2
	}
	return 1
}

func fitJapanese(before, r, after rune) int {
	if 'ぁ' <= r && r <= 'ー' {
		return 6
	}
	return fitEastern(commonJapanese, unicode.Han)(before, r, after)
}

func fitEastern(common string, script *unicode.RangeTable) fit {
	return func(before, r, after rune) int {
		switch {
		case isASCIILetter(before) && after < utf8.RuneSelf:
			return 0 // an accent and the letter after it, read as one
		case strings.ContainsRune(common, r):
			return 6
		case strings.ContainsRune(commonPunctuation, r):
			return 4
		case unicode.Is(script, r):
			return 1
		}
		return -1
	}
}

func isRussian(r rune) bool { return 'А' <= r && r <= 'я' }

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
