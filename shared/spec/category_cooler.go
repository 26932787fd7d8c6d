package spec

import "slices"

func coolers() *Category {
	noise := detail("noise level")
	return &Category{
		Name:   "cooler",
		Strict: true,
		signs:  "(cpu|liquid|air|water|aio|tower) (cooler|coolers|cooling), cooler|coolers, aio, # cfm, # (db|dba)",
		unless: "ryzen|wine|qt|quart|dishwasher|fridge|washing|hood|ssd|nvme, i (3|5|7|9), power supply",
		rules:  on("# (db|dba), # db a", amount(noise, 1)),
		local: slices.Concat(
			on("# # rpm", at(0, rotation, 1), at(1, rotation, 1)),
			on("# to # rpm", at(0, rotation, 1), at(2, rotation, 1)),
			on("# # (db|dba)", at(0, noise, 1), at(1, noise, 1)),
			on("# to # (db|dba)", at(0, noise, 1), at(2, noise, 1)),
			on("# cfm", amount(detail("air flow"), 1)),
			named(Edition, "lcd, digital, display, led"),
			on("cooler|aio|radiator|cooling|noise|pwm|rpm, fan speed, noise level, (liquid|water|air) processor cooler, (liquid|water|air) (cooler|cooling), (liquid|water|air) cpu cooler, all in one"),
		),
	}
}
