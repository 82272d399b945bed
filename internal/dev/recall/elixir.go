package main

import "regexp"

var elixirHeader = regexp.MustCompile(`^(def|defp|defmacrop?|test|setup|setup_all) `)

func elixirMistake(t tag, text string) string { return nestedOrQuoted(t, text, elixirHeader) }
