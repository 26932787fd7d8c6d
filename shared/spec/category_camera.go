package spec

import "slices"

func cameras() *Category {
	lens := &Kind{Name: "lens", Family: Extra, Firm: true, Alone: Changes}
	return &Category{
		Name:  "camera",
		signs: "camera|cameras|dslr|mirrorless|lens|eos|nikkor|lumix",
		local: slices.Concat(
			on("#7-200 #16-800 mm, #12-70 #32-300", func(h hit) Fact { return Fact{Kind: lens, Text: h.text.Span(h.from, h.from+2)} }),
			on("f #0-8", amount(detail("aperture"), 1)),
			on("body, body only, # x optical zoom, # x zoom"),
		),
	}
}
