package spec

import "slices"

// groceries covers food, drink and toiletries. Most of their varieties need no rule, because a
// word that no rule knows already stops a merge; these are the ones that can start a title.
func groceries() *Category {
	return &Category{
		Name:  "grocery",
		signs: "coffee|tea|soda|drink|shampoo|conditioner|detergent|food|cereal|toothpaste|lotion|grocery",
		rules: slices.Concat(
			named(variety, `diet, zero=zero sugar=sugar free=sugarfree=no sugar, decaf=decaffeinated=caffeine free, organic, unscented=fragrance free,
				gluten free, vegan, unsweetened, sensitive, puppy, kitten, senior`),
			named(option("roast"), "light roast, medium roast, dark roast, medium dark roast"),
			named(option("grind"), "ground, whole bean=whole beans=beans, instant coffee"),
			named(option("concentration"), "eau de parfum=edp, eau de toilette=edt, eau de cologne=edc"),
		),
		local: on("bag|bags|box|pouch|soda|pop|drink|drinks, soft (drink|drinks)"),
	}
}
