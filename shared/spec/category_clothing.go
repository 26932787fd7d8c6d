package spec

import "slices"

var wearer = &Kind{Name: "wearer", Family: Look, Firm: true}

func clothing() *Category {
	var rules, local []rule
	for _, names := range [][2]string{{"xs", "(x|extra) small"}, {"s", "small"}, {"m", "medium"}, {"l", "large"}, {"xl", "(x|extra) large"}, {"xxl", "xx large"}, {"xxxl", "xxx large"}} {
		letters, spelled := names[0], names[1]
		rules = append(rules, on("size "+letters+", size "+spelled+", "+spelled, is(size, letters))...)
		local = append(local, on(letters, is(size, letters))...)
	}
	waist, leg := option("waist"), option("leg length")
	return &Category{
		Name:  "clothing",
		signs: "shirt|tshirt|tee|hoodie|sweatshirt|sweater|jacket|coat|fleece|jeans|pants|trousers|shorts|leggings|dress|shoe|shoes|sneaker|sneakers|trainers|boot|boots|clog|clogs|socks|gloves|apparel|clothing",
		rules: slices.Concat(rules,
			on("(size|sz) #, size (us|uk|eu) #, (us|uk|eu) size #", amount(size, 1)),
			// Last in a title, it may mean a pack of two, and a missed merge is the lesser harm.
			on("twin $", fixed(Pack, 2)),
			named(size, "twin=twin size, twin xl, queen=queen size, king=king size, california king=cal king, super king"),
			named(wearer, "men=mens=man=herren=homme=hombre=uomo=heren=male, women=womens=woman=ladies=wmns=damen=femme=mujer=donna=dames=female, boys, girls"),
		),
		local: slices.Concat(local,
			on("(us|uk|eu) #1-50", amount(size, 1)),
			on("2 xl", is(size, "xxl")), on("3 xl", is(size, "xxxl")),
			on("#24-60 x #26-40", at(0, waist, 1), at(2, leg, 1)),
			on("#24-60 w x #26-40 l", at(0, waist, 1), at(3, leg, 1)),
			on("#24-60 w #26-40 l", at(0, waist, 1), at(2, leg, 1)),
			on("w #24-60 l #26-40", at(1, waist, 1), at(3, leg, 1)),
			on("t shirt"),
			named(variety, "wide, narrow, tall, petite, low, mid, high, long sleeve, short sleeve"),
		),
	}
}
