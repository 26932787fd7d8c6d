package spec

import "slices"

func memory() *Category {
	standard, modules := option("memory generation"), option("modules")
	return &Category{
		Name:   "memory",
		Strict: true,
		signs:  "ddr #2-6 *, dimm|sodimm|udimm|rdimm",
		unless: "motherboard|mainboard|ssd",
		rules: slices.Concat(
			on("ddr #2-6, ddr #2-6 l", amount(standard, 1)),
			on("ddr #2-6 #400-12000, ddr #2-6 #400-12000 (mhz|mts), ddr #2-6 #400-12000 mt s", at(1, standard, 1), at(2, frequency, 1)),
			on("#1-16 x # (gb|g)", at(0, modules, 1), amount(Capacity, 1)),
			on("# gb x #1-16", at(3, modules, 1), amount(Capacity, 1)),
			on("pc #2-5 #1000-99999"),
			named(option("module size"), "dimm=udimm, sodimm=so dimm, rdimm"),
		),
		local: slices.Concat(
			on("(cl|c|cas) #2-60, cas latency #2-60", amount(option("latency"), 1)),
			on("# ns", amount(detail("first word latency"), 1)),
			on("kit of #1-16", amount(modules, 1)),
			named(Edition, "ecc, gaming"),
			on("kit|module|modules|sdram|dram|unbuffered|latency, non ecc, # pin, xmp #, (dual|quad) channel"),
		),
	}
}
