package spec

import "slices"

func powerSupplies() *Category {
	rating := option("efficiency rating")
	rules := on("80 plus, 80 plus (certified|rated)")
	for _, metal := range []string{"bronze", "silver", "gold", "platinum", "titanium"} {
		rules = append(rules, on("80 plus "+metal+", 80 "+metal, is(rating, metal))...)
	}
	// Silver alone is more often the colour of the case.
	local := slices.Concat(
		named(rating, "bronze, gold, platinum, titanium, plus=80 plus=80 plus plus=80 plus standard"),
		named(option("cabling"), `full modular=fully modular=full=modular full, semi modular=semi=modular semi,
			non modular=not modular=nonmodular=fixed cables=modular no=modular false`),
		named(option("form factor"), "atx, sfx, sfx l, tfx, flex atx, mini itx"),
		on("atx (3|3.1)", at(1, option("ATX version"), 1)),
		on("modular|psu|supply|efficiency"),
	)
	return &Category{
		Name:   "power supply",
		Strict: true,
		signs:  "psu|psus, power (supply|supplies), 80 plus, 80 (bronze|gold|platinum|titanium), (full|fully|semi|non) modular, # w (atx|sfx), (atx|sfx) # w",
		rules:  rules,
		local:  local,
	}
}
