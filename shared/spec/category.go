package spec

import (
	"slices"
	"sync"

	"lowtide/shared/spec/words"
)

// Category holds the rules for one sort of product.
type Category struct {
	Name string
	// Strict categories reuse a model number for many variants, so it excuses no other difference.
	// They make names of ordinary words too, so the general filler words do not apply.
	Strict bool
	// Identity, if set, is a kind that names the product as fully as a part number does.
	Identity *Kind
	// A title or a shop's category belongs here if it matches one of signs and none of unless.
	signs, unless string
	// rules apply to every listing, since a laptop's title names a processor too.
	rules []rule
	// local rules apply only within the category: "gold" is a power supply's rating, not its colour.
	local []rule

	rulebook func() *rulebook
}

// catalogue lists the categories. A listing belongs to the first that fits it.
var catalogue = sync.OnceValue(func() *classifier {
	return newClassifier(computers(), graphicsCards(), powerSupplies(), coolers(), memory(), drives(), processors(),
		software(), clothing(), cameras(), groceries())
})

type classifier struct {
	categories []*Category
	general    *Category
	signs      *rulebook
}

func newClassifier(categories ...*Category) *classifier {
	c := &classifier{categories: categories, general: &Category{Name: "general"}}
	var shared, signs []rule
	for _, category := range categories {
		shared = append(shared, category.rules...)
		signs = slices.Concat(signs, on(category.signs, is(signOf, category.Name)), on(category.unless, is(signAgainst, category.Name)))
	}
	shared = slices.Concat(shared, measures(), quantities(), releases(), editions(), colours(), extras(), sorts(), conditions(), fillers(grammar, Filler))
	for _, category := range append(categories, c.general) {
		category.rulebook = sync.OnceValue(func() *rulebook {
			if category.Strict {
				return newRulebook(slices.Concat(category.local, shared))
			}
			return newRulebook(slices.Concat(category.local, shared, fillers(descriptive, Filler), fillers(features, Feature)))
		})
	}
	c.signs = newRulebook(signs)
	return c
}

var signOf, signAgainst = &Kind{}, &Kind{}

// categoryOf trusts the title before the shop's own category, which may be as wide as "Computers".
func categoryOf(title *words.Text, shopCategory string) *Category {
	c := catalogue()
	signs := c.signsIn(title, nil)
	category := c.first(signs)
	if category == c.general && shopCategory != "" {
		return c.first(c.signsIn(new(words.Split(shopCategory)), signs))
	}
	return category
}

func (c *classifier) first(signs []Fact) *Category {
	for _, category := range c.categories {
		if slices.Contains(signs, Fact{Kind: signOf, Text: category.Name}) && !slices.Contains(signs, Fact{Kind: signAgainst, Text: category.Name}) {
			return category
		}
	}
	return c.general
}

func (c *classifier) signsIn(text *words.Text, signs []Fact) []Fact {
	for i := range text.Atoms {
		if text.Atoms[i].Gap == words.Glued {
			continue
		}
		for _, list := range c.signs.candidates(text, i) {
			for _, r := range list {
				if r.end(text, i) > 0 {
					signs = append(signs, r.facts[0](hit{}))
				}
			}
		}
	}
	return signs
}
