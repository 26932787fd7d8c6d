package spec

import (
	_ "embed"
	"strings"
)

// descriptive words say what a product is like, or praise it. Only words that never tell two
// products of one name apart belong in the file.
//
//go:embed filler.txt
var descriptive string

// grammar is filler in every category, even a strict one.
const grammar = `the, an, and, or, of, with, in, on, by, to, for, from, at, per, your, up to, incl, including, includes, included
	mit, und, der, die, das, fur, fuer, de, la, le, el, con, et, avec, pour, para, en, met, voor, di, du
	new, brand new, genuine, official, sale, buy, online, price, prices, free (shipping|delivery), in stock, retail, sealed, model, series, edition
	warranty, certified, rated, color, colour, size, capacity, type, form factor, interface, speed, null
	desktop, computer, pc, internal, graphics, video, card, memory, ram, drive, disk, processor, cpu, cache, power, unit`

const features = `touchscreen, digital, usb, hdmi, ethernet, lcd, led, hd, amoled, gps, nfc, smart, ai, automatic
	backlit, ergonomic, insulated, dimmable, rechargeable, zoom, display, screen, stereo, mic`

func fillers(lines string, role Role) []rule {
	var listed []string
	for line := range strings.Lines(lines) {
		if !strings.HasPrefix(line, "#") {
			listed = append(listed, line)
		}
	}
	rules := on(strings.Join(listed, ","))
	for i := range rules {
		rules[i].role = role
	}
	return rules
}
