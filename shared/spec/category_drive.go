package spec

import "slices"

func drives() *Category {
	bus, lanes := option("interface"), detail("lanes")
	revision, shape := option("PCIe generation"), option("form factor")
	return &Category{
		Name:   "drive",
		Strict: true,
		signs:  "ssd|ssds|hdd|nvme|sata|sas, hard (drive|drives|disk), solid state, m 2 (2230|2242|2280)",
		unless: "camcorder|recorder|motherboard|console, i (3|5|7|9), ryzen",
		rules: slices.Concat(
			on("(pcie|pci) #2-6, pcie gen #2-6, pci (e|express) #2-6", amount(revision, 1), is(bus, "pcie")),
			on("pcie #2-6 x #1-16", at(1, revision, 1), at(3, lanes, 1), is(bus, "pcie")),
			on("pcie gen #2-6 x #1-16", at(2, revision, 1), at(4, lanes, 1), is(bus, "pcie")),
			named(bus, "pcie=nvme=pci e=pci express, sata=sata iii=sata 3=sata 6 gb s=sata 3 gb s=sata 6 gbps=sata 6 gb=serial ata, sas"),
			named(Maker, "wd=western digital"),
			on("m 2"),
			on("m 2 (2230|2242|2260|2280|22110)", from(2, shape)),
		),
		local: slices.Concat(
			on("2230|2242|2260|2280|22110", from(0, shape)),
			named(shape, "2.5=2.5 (inch|in|inches|zoll), 3.5=3.5 (inch|in|inches|zoll)"),
			on("gen #3-6", amount(revision, 1)),
			on("gen #3-6 x #1-16", at(1, revision, 1), at(3, lanes, 1)),
			named(detail("drive type"), "ssd=solid state, hdd=hard drive=hard disk"),
			named(detail("fitting"), "internal, external"),
			named(detail("housing"), "portable, desktop"),
			on("nand|tlc|storage|usb, usb (2|3|3.1|3.2), 3 d nand, v nand"),
		),
	}
}
