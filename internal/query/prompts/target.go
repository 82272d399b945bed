package prompts

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/text/decode"
	"irisd/irindex"
	"irisd/store"
)

// maxRead is more than irindex.Parse accepts, so that it reports the excess.
const maxRead = 129 << 20

// A Target is a prompt to look at. Stored is nil for an IR file.
type Target struct {
	IR     *irindex.IR
	Stored *requestlog.Prompt
}

// Open finds a prompt by the name of an IR file, a stored prompt's id or the
// start of one, or a scanned file's path. It opens the database only if need be.
func Open(name string, open func() (*store.DB, error)) (*Target, error) {
	if isIRFile(name) {
		ir, err := ReadIR(name)
		if problems := Problems(err); len(problems) > 1 {
			return nil, fmt.Errorf("%s: %s; irisd prompt check lists its other problems", name, problems[0])
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return &Target{IR: ir}, nil
	}
	db, err := open()
	if err != nil {
		return nil, err
	}
	stored, err := Find(db, name)
	if err != nil {
		return nil, err
	}
	return &Target{IR: stored.IR, Stored: stored}, nil
}

// ReadIR parses a file, or standard input for "-".
func ReadIR(name string) (*irindex.IR, error) {
	data, err := readUpTo(name, maxRead)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("cannot be read: %w", failure.Err)
	} else if err != nil {
		return nil, err
	}
	return irindex.Parse(data)
}

// Problems lists the reasons in an error from irindex.
func Problems(err error) []string {
	reasons := []string{}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, reason := range joined.Unwrap() {
			reasons = append(reasons, reason.Error())
		}
	} else if err != nil {
		reasons = append(reasons, err.Error())
	}
	return reasons
}

func readUpTo(name string, limit int64) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(io.LimitReader(os.Stdin, limit))
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// isIRFile tells an IR from a source file. An IR has the extension .json, or is a
// pipe, or begins like a JSON object.
func isIRFile(name string) bool {
	if name == "-" || strings.EqualFold(filepath.Ext(name), ".json") {
		return true
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && !info.IsDir()
	}
	head, _ := readUpTo(name, 1024) // a file that cannot be read may still have been scanned
	text, _, _ := decode.Text(head)
	return strings.HasPrefix(strings.Join(strings.Fields(text), ""), `{"`)
}

// SpanAt returns the span at a position counted through the text chunks in order.
func SpanAt(ir *irindex.IR, position int) (irindex.Span, bool) {
	for chunk, text := range ir.Texts() {
		size := utf8.RuneCountInString(text)
		if position < size {
			return ir.At(chunk, position)
		}
		position -= size
	}
	return irindex.Span{}, false
}
