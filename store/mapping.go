package store

// Mapping the file costs more than reading one record. This file lets reads
// that follow each other closely share a mapping. No lock is held between them.

import (
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"

	"irisd/store/boltfile"
)

// mappingLife is short, since each page that a mapping has touched counts as the process's memory.
const mappingLife = 10 * time.Millisecond

// A mapping is the file as bbolt has opened it.
type mapping struct {
	*bolt.DB
	file    fs.FileInfo
	expires time.Time
	// finder is kept with the mapping so that its buffers are used again.
	finder boltfile.Finder
}

// A spareMapping holds the mapping that the last read left, until it expires.
type spareMapping struct{ held atomic.Pointer[mapping] }

// open returns a mapping of a file that is locked. One for reading may be the spare.
func (s *spareMapping) open(locked *os.File, mode access) (*mapping, error) {
	info, err := locked.Stat()
	if err != nil {
		return nil, err
	}
	if m := s.held.Swap(nil); m != nil {
		if mode == reading && m.fits(info) {
			return m, nil
		}
		m.discard()
	}
	opened, err := bolt.Open(locked.Name(), 0, &bolt.Options{
		ReadOnly:     mode == reading,
		NoStatistics: true,
		OpenFile:     func(string, int, os.FileMode) (*os.File, error) { return locked, nil },
	})
	if err != nil {
		return nil, err
	}
	// By default the file doubles, and later grows by 16 MB at a time.
	opened.AllocSize = int(info.Size() / 128)
	return &mapping{DB: opened, file: info, expires: time.Now().Add(mappingLife)}, nil
}

// fits reports whether the mapping still shows the whole file. Commits since it was made
// do no harm, because bbolt reads the meta pages anew for each transaction. It checks
// them only when it opens a file, though.
func (m *mapping) fits(now fs.FileInfo) bool {
	if !os.SameFile(m.file, now) || m.file.Size() != now.Size() || time.Now().After(m.expires) {
		return false
	}
	pages := mappedPages(m.DB, now.Size())
	_, isFirstSound := pages.Meta(0)
	_, isSecondSound := pages.Meta(1)
	return isFirstSound && isSecondSound
}

// keep makes a mapping for reading the spare. Its file must be unlocked and closed by now,
// since any goroutine may discard the spare, and bbolt would close the file under its user.
func (s *spareMapping) keep(m *mapping) {
	if other := s.held.Swap(m); other != nil {
		other.discard()
	}
	time.AfterFunc(time.Until(m.expires), func() {
		if s.held.CompareAndSwap(m, nil) {
			m.discard()
		}
	})
}

// discard ignores bbolt's complaint that the file is closed already, as it was with its lock.
func (m *mapping) discard() { _ = m.Close() }
