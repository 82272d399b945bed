package prompts

import (
	"path"
	"regexp"
	"strings"

	"irisd/internal/source/secret"
	"irisd/internal/text/lazy"
)

var (
	// A URL after the word "like" is an example in advice, and is kept.
	urlPattern  = lazy.Regexp(`(like )?\b[a-zA-Z][a-zA-Z0-9+.-]*://\S*[^\s.,;:)"']`)
	pathPattern = lazy.Regexp(`(^|[\s"'(=])/[^\s/"')]+/[^\s"')]*[^\s.,;:)"']`)
)

// Reason returns the text of an error as it may leave the machine. Stored errors
// name the model's server, whose URL may hold a token, and repeat its words,
// which may repeat the URL or the prompt. Both are removed. Paths become relative
// to root, and those outside it are removed.
func Reason(text, root string) string {
	if text == "" {
		return ""
	}
	root = strings.TrimSuffix(root, "/")
	if root != "" {
		own := regexp.MustCompile(`(^|[\s"'(=])` + regexp.QuoteMeta(root) + `(/?[\s"'):;,]|/|$)`)
		text = own.ReplaceAllStringFunc(text, func(match string) string {
			if strings.HasSuffix(match, "/") {
				return strings.TrimSuffix(match, root+"/")
			}
			return strings.Replace(match, root, path.Base(root), 1)
		})
	}
	text = withoutServer(text)
	text = pathPattern().ReplaceAllStringFunc(text, func(match string) string {
		before, rest, _ := strings.Cut(match, "/")
		if strings.HasPrefix(rest, "files/") { // a place in a model's answer
			return match
		}
		return before + "(a path elsewhere)"
	})
	return secret.MaskText(text)
}

func withoutServer(text string) string {
	from := strings.Index(text, " (HTTP ")
	for _, at := range urlPattern().FindAllStringSubmatchIndex(text, -1) {
		if isExample := at[2] >= 0; isExample {
			continue
		}
		if bracket := strings.Index(text[at[1]:], " ("); bracket >= 0 && (from < 0 || at[1]+bracket < from) {
			from = at[1] + bracket
		}
		break
	}
	// What a server or the network said stands in brackets, after the server's
	// URL or beginning with a status. It may hold brackets of its own.
	if to := strings.LastIndexByte(text, ')'); from >= 0 && to > from {
		text = text[:from] + gistOf(text[from:to]) + text[to+1:]
	}
	return urlPattern().ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "like ") {
			return match
		}
		return "the server"
	})
}

var gistPattern = lazy.Regexp(`HTTP \d{3}|connection refused|no such host`)

// gistOf keeps only a status or a common cause, since those name no host or file.
func gistOf(said string) string {
	if gist := gistPattern().FindString(said); gist != "" {
		return " (" + gist + ")"
	}
	return ""
}
