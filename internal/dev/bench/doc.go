// Package bench holds the benchmarks that measure whole scans of real code.
// The documentation gives their commands and their figures.
package bench
