package spec

import "slices"

// Units, in millimetres, grams and millilitres.
const (
	inch       = 25.4
	ounce      = 28.35
	fluidOunce = 29.57
)

// measures are numbers with a unit.
func measures() []rule {
	return slices.Concat(
		named(option("network"), "3 g, 4 g=lte=4 g lte, 5 g"),
		on("# (gb|gib|gig|gigabyte|gigabytes|go)", amount(Capacity, 1)),
		on("# (tb|terabyte|terabytes), #1-30 to", amount(Capacity, 1000)),
		on("# (mb|mo)", amount(cache, 1)),
		on("# (gb|gbit|mb|mbit) (s|sec), # (gbps|mbps|gbit|gbe|gbs)"),
		on("# (mm|millimeter|millimetre)", amount(length, 1)),
		on("# (cm|centimeter|centimetre)", amount(length, 10)),
		on("#0-200 (m|meter|meters|metre|metres)", amount(length, 1000)),
		on("# (inch|inches|zoll|pouces|pulgadas|pollici), #1-120 in", amount(length, inch)),
		on("# (ft|foot|feet)", amount(length, 12*inch)),
		on("#2-20 in #1-1", at(0, detail("functions"), 1)),
		on("# mg", amount(option("dose"), 1)),
		on("# (mcg|ug)", amount(option("dose in micrograms"), 1)),
		on("# iu", amount(option("dose in units"), 1)),
		on("#6-2500 g, # (gr|gram|grams|gramm)", amount(weight, 1)),
		named(option("SIM slots"), "dual sim, single sim"),
		on("# (kg|kilo|kilogram|kilograms)", amount(weight, 1000)),
		on("# (lb|lbs|pound|pounds)", amount(weight, 16*ounce)),
		on("# kg bag", amount(weight, 1000)),
		on("# (lb|lbs) bag", amount(weight, 16*ounce)),
		on("# (oz|ounce|ounces), # (fl|fluid) (oz|ounce|ounces), # floz", amount(volume, fluidOunce)),
		on("# (ml|milliliter|millilitre)", amount(volume, 1)),
		on("# cl", amount(volume, 10)),
		on("# (l|lt|ltr|liter|liters|litre|litres)", amount(volume, 1000)),
		on("# (qt|quart|quarts)", amount(volume, 32*fluidOunce)),
		on("# (gal|gallon|gallons)", amount(volume, 128*fluidOunce)),
		on("# (cu|cubic) (ft|feet|foot)", amount(volume, 28317)),
		on("# (cup|cups)", amount(option("cups"), 1)),
		on("# (w|watt|watts)", amount(power, 1)),
		on("# kw", amount(power, 1000)),
		on("#1-400 (v|volt|volts)", amount(detail("voltage"), 1)),
		on("# mah", amount(charge, 1)),
		on("# ah", amount(charge, 1000)),
		on("# hz", amount(option("refresh rate"), 1)),
		on("# (mhz|mts), # mt s", amount(frequency, 1)),
		on("# ghz", amount(frequency, 1000)),
		on("# (rpm|spin)", amount(rotation, 1)),
		on("# (mp|megapixel|megapixels|mpx), # mega (pixel|pixels)", amount(megapixels, 1)),
		on("# (port|ports)", amount(option("ports"), 1)),
		on("# (speed|speeds|spd)", amount(detail("speeds"), 1)),
		on("# (channel|channels|ch)", amount(detail("channels"), 1)),
		on("# (place|places), # place (setting|settings)", amount(detail("place settings"), 1)),
		on("# percent", amount(detail("percentage"), 1)),
		on("# (lumen|lumens|lm)", amount(detail("brightness"), 1)),
		on("# (slice|slices|slot|slots|bay|bays|tier|drawer|drawers|person|seater|burner)", amount(option("number of places"), 1)),
		on("spf #", amount(option("sun protection"), 1)),
		named(&Kind{Name: "resolution", Alone: Selects}, `720 p, 1080 p=full hd=fhd=fullhd, 1440 p=qhd=wqhd, 5 k, 8 k=8 k ultra hd=8 k uhd,
			4 k=uhd=ultra hd=ultrahd=2160 p=ultra high definition`),
		named(detail("connection"), "wired=corded, wireless=cordless"),
		named(&Kind{Name: "connector", Whole: true}, "usb c=usb type c=type c=usbc, usb a=usb type a, lightning, micro usb=microusb"),
		named(detail("market"), "uk, us=usa, eu"),
		named(option("battery size"), "aa, aaa, aaaa"),
	)
}

var charge, megapixels = option("battery capacity"), detail("megapixels")

// quantities say how many are sold together.
func quantities() []rule {
	const container = "(pack|packs|pk|pck|pak|multipack)"
	return slices.Concat(
		on("#1-999 "+container+", #1-999 er (pack|set), (pack|set|case|box|lot|pk|multipack) of #1-999, pack #2-999, #2-99 (pair|pairs)", amount(Pack, 1)),
		on("x #2-24 $, #2-24 x $", amount(Pack, 1)),
		on("single (pack|can|bottle|unit)", fixed(Pack, 1)),
		on("(twin|double|dual|two|duo) pack, twinpack, (pack|set) of two", fixed(Pack, 2)),
		on("(triple|three) pack, (pack|set) of three", fixed(Pack, 3)),
		on("four pack", fixed(Pack, 4)),
		on("six pack, sixpack", fixed(Pack, 6)),
		on("twelve pack, dozen", fixed(Pack, 12)),
		on("#2-999 x # ml", at(0, Pack, 1), at(2, volume, 1)),
		on("#2-999 x # cl", at(0, Pack, 1), at(2, volume, 10)),
		on("#2-999 x # (l|litre|liter)", at(0, Pack, 1), at(2, volume, 1000)),
		on("#2-999 x # oz, #2-999 x # fl oz", at(0, Pack, 1), at(2, volume, fluidOunce)),
		on("#2-999 x # g", at(0, Pack, 1), at(2, weight, 1)),
		on("#2-999 x # kg", at(0, Pack, 1), at(2, weight, 1000)),
		on("# ml x #2-999", at(3, Pack, 1), at(0, volume, 1)),
		on("# g x #2-999", at(3, Pack, 1), at(0, weight, 1)),
		on(`# (count|ct|cnt|pcs|piece|pieces|stuck|stk|sheets|tablets|capsules|caplets|softgels|gummies|pods|pacs|bags|rolls|wipes|cans|bottles|bars|loads|washes|servings|diapers|nappies),
			# (mega|double|family) rolls, # tea bags`, amount(count, 1)),
	)
}

// releases are generations, versions and model years.
func releases() []rule {
	rules := slices.Concat(
		on("#1-20 (st|nd|rd|th) (gen|generation|edition|ed), (gen|generation|mk|mark|version|ver|rev|v) #0-30, #1-20 (gen|generation)", amount(generation, 1)),
		on("#1995-2035, #1995-2035 (model|release|version|edition)", amount(year, 1)),
	)
	for i, names := range [][2]string{{"first", "i"}, {"second", "ii"}, {"third", "iii"}, {"fourth", "iv"}, {"fifth", "v"}, {"sixth", "vi"}, {"seventh", "vii"}} {
		patterns := names[0] + " (gen|generation|edition), (mark|mk) " + names[1] + ", mk" + names[1]
		if len(names[1]) > 1 {
			patterns += "," + names[1]
		}
		rules = append(rules, on(patterns, fixed(generation, float64(i+1)))...)
	}
	return rules
}
