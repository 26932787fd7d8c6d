package spec

import "slices"

var (
	processor = &Kind{Name: "processor", Family: Tier, Firm: true, Alone: Selects}
	cache     = detail("cache")
)

func processors() *Category {
	chipMaker := option("chip maker")
	intel, amd := is(chipMaker, "intel"), is(chipMaker, "amd")
	return &Category{
		Name:     "processor",
		Identity: processor,
		signs:    "ryzen, threadripper, epyc, athlon, xeon, pentium, celeron, i (3|5|7|9) #100-99999 *, core ultra #, cpu|cpus|processor|processors",
		unless:   "# (gb|tb|inch), motherboard|mainboard|pc|kit|server",
		rules: slices.Concat(
			on("i (3|5|7|9) #100-99999 *, ultra (3|5|7|9) #100-999 *", from(2, processor), intel),
			on("ryzen (3|5|7|9) #100-9999 *, r (3|5|7|9) #1000-9999 *", from(2, processor), amd),
			on("ryzen (3|5|7|9) pro #1000-9999 *", from(2, processor), amd),
			on("core i (3|5|7|9) #100-99999 *, core ultra (3|5|7|9) #100-999 *, i (3|5|7|9) processor #100-99999 *", from(3, processor), intel),
			on("intel core i (3|5|7|9) #100-99999 *", from(4, processor), intel),
			on("amd ryzen (3|5|7|9) #100-9999 *", from(3, processor), amd),
			on("amd ryzen (3|5|7|9) pro #100-9999 *", from(3, processor), amd),
			on("(threadripper|epyc|ryzen) #1000-9999 *, threadripper pro #1000-9999 *", from(1, processor), amd),
			on("# (core|cores|kerne)", amount(cores, 1)),
			on("dual core", fixed(cores, 2)), on("quad core", fixed(cores, 4)), on("(six|hexa) core", fixed(cores, 6)), on("(eight|octa) core", fixed(cores, 8)),
			on("# (thread|threads)", amount(detail("threads"), 1)),
			on("lga #, socket #, socket lga #, am #2-5, socket am #2-5"),
		),
		local: slices.Concat(
			on("e (3|5|7) #1000-9999 *, a (4|6|8|10|12) #1000-9999 *, x (2|3|4|6) #100-9999 *, g #100-999 *, fx #1000-9999 *, (g|e|q|w|x) #1000-9999 *", from(0, processor)),
			on("#1000-19999 (x|k|kf|ks|f|g|xt|t|gt) *", from(0, processor)),
			on("#1000-9999 v #1-6", from(0, processor)),
			on("v #1-6", amount(&Kind{Name: "version", Family: Release, Firm: true, Alone: Changes}, 1)),
			on(`#1-20 (st|nd|rd|th) (gen|generation), zen #, zen # plus, zen plus, l #1-3, (uhd|hd) graphics #, vega #, core i (3|5|7|9), i (3|5|7|9), ryzen (3|5|7|9),
				(alder|raptor|arrow|rocket|comet|coffee|kaby|cascade|meteor) lake, (sandy|ivy) bridge, with # cooler, wraith (stealth|prism|spire),
				zen|skylake|haswell|broadwell|refresh|core|radeon|xe|graphics|socket|unlocked|tdp|boost|turbo|max|base|clock|cooler|fan`),
			named(chipMaker, "intel, amd"),
			on("# nm", amount(option("process"), 1)),
			named(option("packaging"), "boxed=box=retail, tray=oem"),
		),
	}
}

var cores = option("cores")

// computers name the parts that they are built from, and must not be taken for one of them.
func computers() *Category {
	return &Category{
		Name:   "computer",
		signs:  "laptop|notebook|chromebook|macbook|imac|ultrabook|thinkpad|ideapad, (gaming|desktop|mini) pc, desktop computer, windows (10|11) (home|pro)",
		unless: "sodimm|dimm|udimm|internal|cooler|psu, so dimm, (laptop|notebook) memory, (graphics|video) card, power supply",
		rules:  on("(windows|win) (10|11), (windows|win) (10|11) home"),
		local:  on("m #1-9, m #1-9 (pro|max|ultra)", from(0, processor)),
	}
}
