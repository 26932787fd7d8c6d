package spec

import "slices"

// A card is its chip and its board partner's name for it, so only the chip is a fact here: the
// words that remain, such as "Ventus 2X OC", must be the same too.
func graphicsCards() *Category {
	chip := &Kind{Name: "graphics chip", Family: Tier, Firm: true, Alone: Qualifies}
	fans := &Kind{Name: "fans", Family: Tier, Firm: true, Alone: Qualifies}
	const series, suffix = "(rtx|gtx|gt|rx|arc)", "(ti|super|xt|xtx|gre|ada|d)"
	const models = series + " #100-9999, " + series + " #100-9999 " + suffix + ", " + series + " #100-9999 ti super, (rtx|arc) (a|b|pro) #100-9999"
	return &Category{
		Name:   "graphics card",
		Strict: true,
		signs:  "geforce|quadro|gpu|gpus, (rtx|gtx|rx) #100-9999 *, arc (a|b) #, (graphics|video) (card|cards), gddr # *",
		unless: "sony|yamaha|receiver|camera",
		rules: slices.Concat(
			on("(rtx|gtx) #100-9999, (rtx|gtx) #100-9999 (ti|super), rtx #100-9999 ti super", from(0, chip)),
			on("gddr # *", from(0, detail("memory type"))),
			on("geforce|radeon|nvidia"),
		),
		local: slices.Concat(
			on(models, from(0, chip)),
			on("#1-3 x # gb", at(0, fans, 1), at(2, Capacity, 1)),
			on("#1-3 x", at(0, fans, 1)),
			on("#1-96 g", amount(Capacity, 1)),
			named(Edition, "oc=overclocked=oc edition, gaming"),
			on("amd|gpu|vram|boost|clock|length|long|hdmi|displayport|dp|dvi, (core|boost) clock, # bit, dlss #, gaming (graphics|video) card"),
		),
	}
}
