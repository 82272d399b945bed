package prompts_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

// In these files each § becomes a word that no other line has, and each §§ the
// word of the import above it.
var planted = map[string]string{
	"cart.go": `// Copyright § the authors. All rights reserved.

// Package cart prices § the order of
// a shopper §.
//
// The order of a shopper § is kept for a day.
// It is then § dropped.
package p§

import (
	"example.com/§"
)

func send§() {
	body§ := 1
	§§.Call(body§)
}

import "example.com/unused§"

// Cart§ is the order § of
// one shopper §. It is open
// until the order § is paid.
type Cart§ struct {
	// the Items of § it
	Items§ []int
	Coupon§, Code§ string // or § none

	Embedded§
}

//go:noinline §
// Adds up § the items.
// Adds up § the tax too.
func (c *Cart) Total§(
	first§ int,
	// the first § and the second
	second§ string,
) (sum§ int) {
	one§ := 1
	return two§
}

const (
	// Limit § of the cart.
	limit§ = 1
	other§ = 2
)

type Store§ interface {
	// Gets § one.
	Get§(id§ int) error
}

func x(a int) int {
	read§ := a

	return read§
}
`,
	"jobs.py": `"""Runs § the jobs
of the § night.

Runs § the reports too.
"""
from queue§ import (
    first§,
    second§,
)
import system§

def start§():
    §§.run(body§)

@retry§(times§=3)
@logged§
def schedule_job§(
    name§,  # of § the job
    delay§=0,
):
    """Puts § a job on the queue.

    The job § may wait.
    """
    value§ = 1
    return other§

@dataclass§
class Worker§(Base§):
    """Takes § jobs."""
    limit§ = 3

    @property§
    def current_job§(self):
        return hidden§

TABLE§ = {
    "a§": 1,
    # not § this
    "b§": 2,
}
`,
	"orders.ts": `/**
 * @fileoverview Loads {@link Order§} records
 * from the § server.
 *
 * Loads § more.
 */
import {
  first§,
  second§,
} from './module§'

@Component§({
  selector§: 'x',
})
export class Orders§
  extends Base§ {
  @Input§()
  customer§: string

  /** Loads § one.
   * Then § stops. */
  loadOrder§(
    id§: number,
  ): Order§ {
    return hidden§
  }
}

export interface Shape§ {
  // the § width
  width§: number
  measure§(): number
  height§: number
}

export enum Colour§ {
  Red§,
  // not § this
  Green§,
}

const
  alpha§ = 1,
  beta§ = 2
`,
	"Ledger.java": `package p§;

import java.util.List§;

/**
 * Keeps <b>the</b> § books.
 * Keeps § them well.
 */
@Entity§
public enum Ledger§
    implements Book§ {
  DEBIT§,
  /** The § other. */
  CREDIT§;

  @Override§
  public int balanceOf§(int account§)
      throws Failure§ {
    return hidden§;
  }
}
`,
	"ring.c": `#include <stdio§.h>

/* A ring § of bytes.
   It § wraps. */
typedef struct {
  int head§;
  /* not § this */
  char *data§;
} ring§;

struct node§ {
  int value§;
  struct other§ *next§;
};

static
unsigned§
ring_length§(ring *r§,
            int flags§)
{
  return hidden§;
}

enum {
  FIRST§,
  SECOND§
};
`,
	"ledger.rs": `//! Keeps § the books.
//!
//! Keeps § them well.
use crate::store§::{
    First§,
    Second§,
};

/// An entry § of the books.
#[derive(Debug§)]
pub struct Entry§<T§>
where
    T: Clone§,
{
    /// The § amount.
    #[serde(rename§)]
    amount§: i64,
    note§: Text§,
}

impl Entry§ {
    #[inline§]
    pub fn balance_of§(&self, account§: u32) -> i64 {
        hidden§
    }
}
`,
	// The local analyst words this one, and its intent goes into a folder's summary.
	"about/doc.go": `// Package about explains § the shop to
// the § newcomer.
//
// Later § text stays at home.
package about
`,
}

var plantedWord = regexp.MustCompile(`zq_\d+_x`)

func plant(template string, count *int) string {
	var text strings.Builder
	imported := ""
	for line := range strings.Lines(template) {
		*count++
		word := fmt.Sprintf("zq_%d_x", *count)
		if module, ok := strings.CutSuffix(strings.Trim(line, "\t\n\""), "§"); ok && (strings.HasPrefix(module, "import ") || module == "example.com/") {
			imported = strings.TrimPrefix(strings.TrimPrefix(module, "import "), "example.com/") + word
		}
		text.WriteString(strings.NewReplacer("§§", imported, "§", word).Replace(line))
	}
	return text.String()
}

func TestALineIsSentIfAndOnlyIfItsWordArrived(t *testing.T) {
	files, count := map[string]string{}, 0
	for path, template := range planted {
		files[path] = plant(template, &count)
	}
	for _, strategy := range []string{"adaptive", "two-stage", "full"} {
		t.Run(strategy, func(t *testing.T) {
			f := newFixture(t, files)
			f.options.Strategy = strategy
			if strategy == "two-stage" { // outlines alone
				f.serve(func(c fakellm.Call) fakellm.Response {
					files := c.Files()
					for i := range files {
						if c.SchemaName == "iris_reads" {
							files[i].IDs = nil
						}
					}
					return fakellm.Reply(c, files)
				})
			}
			report := f.scan()
			if report.Files.Analyzed != len(files) {
				t.Fatalf("counts are %+v", report.Files)
			}
			for _, entry := range report.Entries {
				for i, text := range strings.Split(files[entry.Path], "\n") {
					words := plantedWord.FindAllString(text, -1)
					if len(words) == 0 {
						continue
					}
					word, arrived := words[len(words)-1], 0
					for _, call := range f.server.Calls() {
						if strings.Contains(call.User, word) {
							arrived++
						}
					}
					sendings := f.line(entry.Path, i+1).Requests
					if len(sendings) != arrived {
						t.Errorf("%s:%d %q arrived %d times, but was found in %+v", entry.Path, i+1, text, arrived, sendings)
					}
					for _, s := range sendings {
						if !strings.Contains(s.Text, word) {
							t.Errorf("%s:%d %q is said to have been sent as %q", entry.Path, i+1, text, s.Text)
						}
					}
				}
			}
		})
	}
}
