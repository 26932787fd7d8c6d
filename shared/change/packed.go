package change

import (
	"encoding/binary"
	"errors"
	"time"

	"lowtide/shared/money"
)

// Packed is some changes, as the log stores them and price-changes carries them: a format number, a
// count, and each change's fields as varints and counted strings. Every update is written once and
// read four times, and JSON with a record for each cost more than the pipeline's own work.
type Packed []byte

// Format numbers stay below any byte that text starts with.
const packedFormat, lastFormat = 1, 4

// ErrNotPacked is the answer to bytes that Pack did not write.
var ErrNotPacked = errors.New("not a pack of changes")

// ErrNewerFormat is the answer to what a later version packed, which during an upgrade is worth waiting for.
var ErrNewerFormat = errors.New("these changes were packed by a later version of Lowtide")

// Pack writes the changes as they are published.
func Pack(changes []Change) Packed {
	w := packer{packed: make([]byte, 0, 100*len(changes))}
	w.header(len(changes))
	for _, c := range changes {
		c.publish()
		w.change(&c)
	}
	return w.packed
}

// Len is how many changes there are, if the bytes are sound.
func (p Packed) Len() int {
	r := packer{reading: true, packed: p}
	// No change is shorter than this.
	const leastBytes = 16
	return min(max(r.header(0), 0), len(p)/leastBytes)
}

// Unpack appends the changes to some others.
func (p Packed) Unpack(changes []Change) ([]Change, error) {
	if format, _ := binary.Varint(p); format > packedFormat && format <= lastFormat {
		return changes, ErrNewerFormat
	}
	r := packer{reading: true, packed: p, text: string(p)}
	kept := len(changes)
	for count := r.header(0); count > 0 && !r.broken; count-- {
		changes = append(changes, Change{})
		r.change(&changes[len(changes)-1])
	}
	if r.broken || r.at != len(p) {
		return changes[:kept], ErrNotPacked
	}
	return changes, nil
}

// packer writes or reads, so that the fields are listed once and the two cannot disagree.
type packer struct {
	packed []byte
	// A reader cuts its strings from text, which is one copy of packed.
	text            string
	at              int
	reading, broken bool
}

func (p *packer) header(count int) int {
	format := packedFormat
	number(p, &format)
	number(p, &count)
	p.broken = p.broken || format != packedFormat
	return count
}

func (p *packer) change(c *Change) {
	number(p, &c.ListingID)
	number(p, &c.ProductID)
	number(p, &c.PreviousProductID)
	number(p, &c.Version)
	text(p, &c.SKU)
	p.amount(&c.Price)
	p.amount(&c.Previous.Price)
	p.amount(&c.Shipping)
	p.time(&c.ObservedAt)
	text(p, &c.Retailer)
	text(p, &c.Kind)
	text(p, &c.Currency)
	text(p, &c.Availability)
	text(p, &c.Previous.Availability)
	text(p, &c.Condition)
	p.flag(&c.NoHistory)
	if count := p.length(len(c.Withdraws)); p.reading && count > 0 {
		c.Withdraws = make([]int32, count)
	}
	for i := range c.Withdraws {
		number(p, &c.Withdraws[i])
	}
	c.Previous.Currency = c.Currency
}

func number[T ~int | ~int32 | ~int64](p *packer, value *T) {
	if !p.reading {
		p.packed = binary.AppendVarint(p.packed, int64(*value))
	} else if read, size := binary.Varint(p.packed[p.at:]); size > 0 {
		*value, p.at = T(read), p.at+size
	} else {
		p.broken = true
	}
}

// length is a count of things that each take at least a byte.
func (p *packer) length(count int) int {
	if number(p, &count); p.reading && (count < 0 || count > len(p.packed)-p.at) {
		p.broken = true
		return 0
	}
	return count
}

func text[T ~string](p *packer, value *T) {
	if size := p.length(len(*value)); p.reading {
		*value, p.at = T(p.text[p.at:p.at+size]), p.at+size
	} else {
		p.packed = append(p.packed, *value...)
	}
}

func (p *packer) flag(value *bool) {
	var bit int
	if *value {
		bit = 1
	}
	number(p, &bit)
	*value = bit == 1
}

func (p *packer) amount(value *money.Maybe) {
	if p.flag(&value.Known); value.Known {
		number(p, &value.Minor)
	}
}

func (p *packer) time(value *time.Time) {
	micros := value.UnixMicro()
	number(p, &micros)
	*value = time.UnixMicro(micros).UTC()
}
