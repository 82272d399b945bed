package outline

// A component of Vue, Svelte or Astro is outlined through its scripts. Its
// template and its styles are statements, so that blocks cover them too.

import (
	"slices"
	"strings"

	"irisd/internal/source/secret"
)

// The values of Decl.Syntax for the parts of a component that are not scripts.
const (
	TemplateSyntax = "component_template"
	StyleSyntax    = "component_style"
	// CustomSyntax is that of any other block, such as translations or a script of JSON.
	CustomSyntax = "component_block"
)

type framework string

const (
	vue    framework = "Vue"
	svelte framework = "Svelte"
	astro  framework = "Astro"
)

var (
	_ = register(vue.language())
	_ = register(svelte.language())
	_ = register(astro.language())
)

var componentConventional = slices.Concat(jsConventional,
	strings.Fields("data setup beforeCreate created beforeMount mounted updated activated deactivated beforeDestroy destroyed "+
		"beforeUnmount unmounted connectedCallback disconnectedCallback"))

func (fw framework) language() *Language {
	name := strings.ToLower(string(fw))
	return &Language{
		name:         name,
		version:      "1",
		extensions:   []string{"." + name},
		zones:        func(text string) []zone { return scanMarkup(fw, text).zones },
		assemble:     fw.assemble,
		masking:      secret.CodeWithJSX,
		conventional: componentConventional,
		Traits:       Traits{Title: string(fw), Component: true, Opening: "<script>"},
	}
}

func (fw framework) assemble(text string) (*rawFile, error) {
	found := &rawFile{}
	for _, s := range scanMarkup(fw, text).sections {
		if s.script == nil {
			found.addOpaque(s.syntax, text, s.span)
		} else if err := found.addCode(s.script, text[s.Start:s.End], s.Start); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// scriptLanguage returns the language of a script with the given attributes, or
// nil if it is neither JavaScript nor TypeScript.
func (fw framework) scriptLanguage(attributes map[string]string) *Language {
	dialect := attributes["lang"]
	if dialect == "" {
		mediaType := attributes["type"]
		dialect = mediaType[strings.LastIndexByte(mediaType, '/')+1:]
	}
	switch strings.ToLower(dialect) {
	case "ts", "typescript":
		return named("typescript")
	case "tsx":
		return find(func(l *Language) bool { return l.dialect == "tsx" })
	case "", "module", "js", "jsx", "javascript", "babel":
		if fw == astro {
			return named("typescript")
		}
		return named("javascript")
	}
	return nil
}
