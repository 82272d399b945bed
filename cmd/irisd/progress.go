package main

import (
	"strings"
	"sync"
	"time"

	"irisd/internal/render/terminal"
	"irisd/internal/text/phrase"
)

// progress shows how a scan is getting on: as one line that redraws itself on
// a terminal, and otherwise as an occasional line for a log.
type progress struct {
	log            *terminal.Printer
	mu             sync.Mutex
	started, shown time.Time
}

func (p *progress) start(target string) {
	p.started = time.Now()
	p.shown = p.started
	p.log.Printf("Scanning %s\n", target)
	p.log.Flush()
}

func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	const barWidth = 24
	interval := 10 * time.Second
	if p.log.Interactive {
		interval = 100 * time.Millisecond
	}
	if time.Since(p.shown) < interval && done > 0 {
		return
	}
	p.shown = time.Now()
	elapsed := time.Since(p.started).Round(time.Second)
	switch {
	case p.log.Interactive:
		filled := barWidth * done / total
		p.log.Printf("\r\x1b[K%s%s %s/%s files, %s", strings.Repeat("█", filled), terminal.Dim(strings.Repeat("░", barWidth-filled)),
			phrase.Number(done), phrase.Number(total), elapsed)
	case done == 0:
		p.log.Printf("Analysing %s\n", phrase.Count(total, "new or changed file"))
	default:
		p.log.Printf("Analysed %s of %s in %s\n", phrase.Number(done), phrase.Count(total, "file"), elapsed)
	}
	p.log.Flush()
}

func (p *progress) note(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end()
	p.log.Printf("%s\n", text)
	p.log.Flush()
}

// end erases the progress bar.
func (p *progress) end() {
	if p.log.Interactive {
		p.log.Printf("\r\x1b[K")
	}
	p.log.Flush()
}
