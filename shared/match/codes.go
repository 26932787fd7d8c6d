package match

import (
	"slices"
	"strings"

	"lowtide/shared/match/model"
	"lowtide/shared/plaintext"
	"lowtide/shared/spec"
	"lowtide/shared/spec/words"
)

// A code is a word that looks like a model or part number, squashed.
type code struct {
	text string
	// stem is the code up to its last digit: markets and colours often differ only after that.
	stem string
	// from and to are its atoms in the title; both are 0 for the MPN.
	from, to int
	// foreign codes follow "for", so they may name what an accessory fits.
	foreign bool
	// stated codes are the MPN, or are set off at the end of the title: "Tripod - VCT-R640".
	stated bool
	model.Word
}

const maxCodes = 8

func (p *Profile) findCodes() []code {
	var codes []code
	sheet := &p.sheet
	add := func(c code) {
		c.stem = strings.TrimRightFunc(c.text, func(r rune) bool { return !isDigit(r) })
		if len(codes) < maxCodes && !slices.ContainsFunc(codes, func(known code) bool { return known.text == c.text }) {
			c.Word = p.model.Lexicon.Lookup(c.term())
			codes = append(codes, c)
		}
	}
	if squashed := words.Split(plaintext.Clip(p.MPN, maxField)).Squashed; isPartNumber(squashed) {
		add(code{text: squashed, stated: true})
	}
	title := &sheet.Title
	if from := p.statedCode(); from > 0 {
		add(code{text: title.Span(from, len(title.Atoms)), from: from, to: len(title.Atoms), stated: true})
	}
	for from, to := 0, 0; from < len(title.Atoms); from = to {
		to = title.WordEnd(from)
		start, end := trimToName(sheet, from, to)
		if start == end || !looksLikeCode(title.Atoms[start:end], title.Span(start, end)) {
			continue
		}
		// A long code that ends the title, well after "for", is the listing's own.
		appended := start > sheet.Fits+2 && end >= len(title.Atoms)-1 && len(title.Span(start, end)) >= 7
		foreign := start >= sheet.Fits && start < p.nameEnd && !appended
		if hasSpacedPrefix(sheet, start) {
			add(code{text: title.Span(start-1, end), from: start - 1, to: end, foreign: foreign})
		}
		add(code{text: title.Span(start, end), from: start, to: end, foreign: foreign})
	}
	return codes
}

// statedCode returns where the word after the title's last dash starts, if that word is in
// capitals and ends the title. Otherwise it returns 0.
func (p *Profile) statedCode() int {
	dash := strings.LastIndex(p.Title, " - ")
	if dash < 0 || len(p.Title) > maxTitle {
		return 0
	}
	last := strings.TrimSpace(p.Title[dash+3:])
	if strings.Contains(last, " ") || last != strings.ToUpper(last) || countDigits(last) == 0 && p.Title == strings.ToUpper(p.Title) {
		return 0
	}
	word := words.Split(last)
	from := len(p.title().Atoms) - len(word.Atoms)
	if len(word.Squashed) < 3 || from <= 0 || !slices.Contains(p.sheet.Roles[from:], spec.Name) {
		return 0
	}
	return from
}

// hasSpacedPrefix finds the letters of "KD 43XF7003" or "MDR EX55", which spell no word.
func hasSpacedPrefix(sheet *spec.Sheet, start int) bool {
	atoms := sheet.Title.Atoms
	if start == 0 || atoms[start].Gap != words.Space {
		return false
	}
	before := &atoms[start-1]
	if sheet.Roles[start-1] != spec.Name || before.Number || before.Gap < words.Space || len(before.Text) > 5 {
		return false
	}
	if !atoms[start].Number {
		return start > 1 && len(before.Text) > 1 && !strings.ContainsAny(before.Text, "aeiouy")
	}
	return len(before.Text) <= 3 || !strings.ContainsAny(before.Text[:3], "aeiouy")
}

func (c *code) term() model.Term {
	return model.Term{Hash: words.Hash("#" + c.text), Shape: 64 + uint32(min(len(c.text), 10))}
}

// trimToName drops the specifications at the ends of a word such as "WH1000XM5-Black".
func trimToName(sheet *spec.Sheet, from, to int) (start, end int) {
	start, end = from, to
	for start < end && sheet.Roles[start] != spec.Name {
		start++
	}
	for end > start && sheet.Roles[end-1] != spec.Name {
		end--
	}
	return start, end
}

func looksLikeCode(atoms []words.Atom, text string) bool {
	digits := countDigits(text)
	if digits == len(text) || len(atoms) == 1 {
		return digits >= 3 && !strings.Contains(text, ".")
	}
	// Letters alone make a code when hyphens cut them short, as in "LCS-CSQ" but not "anti-theft".
	if digits == 0 {
		return len(text) >= 5 && !slices.ContainsFunc(atoms, func(a words.Atom) bool { return len(a.Text) > 4 }) && len(atoms[0].Text) <= 3
	}
	return len(text) >= 3
}

// isPartNumber refuses what shops put in the MPN field when they have none.
func isPartNumber(squashed string) bool {
	switch squashed {
	case "none", "null", "unknown", "doesnotapply", "notapplicable", "generic", "unbranded", "default", "various", "custom", "12345", "123456":
		return false
	}
	return len(squashed) >= 3 && strings.Trim(squashed, squashed[:1]) != ""
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func countDigits(text string) (n int) {
	for _, r := range text {
		if isDigit(r) {
			n++
		}
	}
	return n
}

// presence is how well a code is found in another listing.
type presence int

const (
	absent    presence = iota
	described          // only in the description
	stemOnly           // the same up to the last digit, with other letters after it
	extended           // the other listing's code goes on
	shortened          // the other listing's code stops early
	exact
)

// A sighting is how a code is found in another listing: the length of what the two have in common,
// and what each has after that.
type sighting struct {
	presence
	common       int
	ours, theirs string
}

func (p *Profile) locate(c *code) (found sighting) {
	title := p.title()
	from, to, inTitle := title.Find(c.text)
	if inTitle && title.GapAt(from) > words.Glued && len(title.Span(from, to)) == len(c.text) && title.GapAt(to) >= words.Space {
		return sighting{presence: exact, common: len(c.text)}
	}
	for i := range p.codes {
		if how := relate(c, &p.codes[i]); how.presence > found.presence || how.presence == found.presence && how.common > found.common {
			found = how
		}
	}
	switch {
	case found.presence > absent:
		return found
	case inTitle && len(c.text) >= 4:
		return sighting{extended, len(c.text), "", title.Span(from, title.WordEnd(to-1))[len(c.text):]}
	case len(c.stem) >= 5 && strings.Contains(title.Squashed, c.stem):
		return sighting{shortened, len(c.stem), c.text[len(c.stem):], ""}
	case len(c.text) >= 4 && strings.Contains(p.description.Squashed, c.text):
		return sighting{presence: described}
	}
	return sighting{}
}

func relate(c, other *code) sighting {
	if c.text == other.text {
		return sighting{presence: exact, common: len(c.text)}
	}
	if min(len(c.text), len(other.text)) < 4 {
		return sighting{}
	}
	// Letters before a model number are a maker's prefix, unless it is only one: "WH" is not "H".
	if before, tail, found := strings.Cut(other.text, c.text); found && isPrefix(before) {
		return sighting{extended, len(c.text), "", tail}
	}
	if before, tail, found := strings.Cut(c.text, other.text); found && isPrefix(before) {
		return sighting{shortened, len(other.text), tail, ""}
	}
	if c.stem == other.stem && len(c.stem) >= 4 {
		head, _ := overlap(c.text, other.text)
		return sighting{stemOnly, int(head), c.text[int(head):], other.text[int(head):]}
	}
	return sighting{}
}

func isPrefix(before string) bool { return len(before) != 1 }

// overlap measures two codes by their common start and end, as a share of the longer.
func overlap(a, b string) (start, share float32) {
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return float32(head), float32(head+tail) / float32(max(len(a), len(b)))
}
