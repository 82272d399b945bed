package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// maxDiscard is the most that is read past a limit to keep git running. Beyond
// it, starting git again costs less.
const maxDiscard = 4 << 20

// Blobs reads file content through one `git cat-file --batch`, which starts on
// demand and is replaced after a failure. It is safe for concurrent use.
type Blobs struct {
	git call

	mu    sync.Mutex
	batch *batch // nil while git is not running
}

// Blobs returns a reader of r's objects, which the caller must close.
func (r Repository) Blobs() *Blobs { return &Blobs{git: r.git} }

// Read returns at most limit bytes from the start of a listed object.
func (b *Blobs) Read(id string, limit int) (data []byte, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.batch == nil {
		b.batch, err = startBatch(b.git)
		if err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
	}
	watchdog := time.AfterFunc(timeout, b.batch.kill)
	data, reusable, err := b.batch.read(id, limit)
	if inTime := watchdog.Stop(); !inTime || !reusable {
		b.stop()
	}
	if err != nil {
		return nil, fmt.Errorf("git cannot deliver object %.12s (%w); check the repository with `git fsck`", id, err)
	}
	return data, nil
}

// Close ends git.
func (b *Blobs) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

func (b *Blobs) stop() {
	if b.batch != nil {
		b.batch.kill()
		_ = b.batch.wait() // it reports only the killing
		b.batch = nil
	}
}

// A batch is a running cat-file.
type batch struct {
	requests io.Writer
	replies  *bufio.Reader
	kill     func()
	wait     func() error
}

func startBatch(git call) (*batch, error) {
	ctx, kill := context.WithCancel(context.Background())
	cmd := git.command(ctx, "cat-file", "--batch")
	requests, errIn := cmd.StdinPipe()
	replies, errOut := cmd.StdoutPipe()
	err := errors.Join(errIn, errOut)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	return &batch{requests, bufio.NewReaderSize(replies, 64<<10), kill, cmd.Wait}, nil
}

// read also reports whether the whole reply was consumed.
func (b *batch) read(id string, limit int) (data []byte, reusable bool, err error) {
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, false, err
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, false, err
	}
	_, size, ok := parseBlobHeader(header)
	if !ok {
		return nil, false, errors.New("it is missing")
	}
	data = make([]byte, min(size, int64(max(limit, 0))))
	if _, err := io.ReadFull(b.replies, data); err != nil {
		return nil, false, err
	}
	rest := size - int64(len(data))
	if rest > maxDiscard {
		return data, false, nil
	}
	_, err = b.replies.Discard(int(rest) + len("\n"))
	return data, err == nil, err
}
