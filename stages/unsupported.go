package stages

import "strings"

// otherLanguages lists the extensions of source that irisd does not parse.
var otherLanguages = map[string]string{
	"Ada": ".ada .adb .ads", "assembly": ".s .asm", "Astro": ".astro", "batch": ".bat .cmd", "Clojure": ".clj .cljs .cljc",
	"COBOL": ".cob .cbl", "CoffeeScript": ".coffee", "Crystal": ".cr", "CUDA": ".cu .cuh", "Cython": ".pyx .pxd",
	"Dart": ".dart", "Elixir": ".ex .exs", "Elm": ".elm", "Erlang": ".erl .hrl", "F#": ".fs .fsx", "fish": ".fish",
	"Fortran": ".f .f90 .f95", "Groovy": ".groovy .gradle", "Haskell": ".hs", "Julia": ".jl", "Lisp": ".lisp .el .scm .rkt",
	"Lua": ".lua", "Nim": ".nim", "Nix": ".nix", "Objective-C or MATLAB": ".m", "Objective-C++": ".mm", "OCaml": ".ml .mli",
	"Pascal": ".pas", "Perl": ".pl .pm", "PowerShell": ".ps1 .psm1", "Protocol Buffers": ".proto", "R": ".r",
	"Scala": ".scala .sc", "Solidity": ".sol", "SQL": ".sql", "Svelte": ".svelte", "Tcl": ".tcl", "Terraform": ".tf",
	"Verilog": ".v .sv", "VHDL": ".vhd .vhdl", "Visual Basic": ".vb", "Vue": ".vue", "Zig": ".zig", "zsh": ".zsh",
}

// unsupported says why a file in no supported language is skipped.
func unsupported(extension string) string {
	if extension == ".ipynb" {
		return "a notebook; export its cells as a script to have them analysed"
	}
	for name, extensions := range otherLanguages {
		for listed := range strings.SplitSeq(extensions, " ") {
			if listed == extension {
				return "unsupported language: " + name
			}
		}
	}
	return "not source in a supported language"
}
