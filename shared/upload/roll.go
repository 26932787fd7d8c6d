package upload

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
)

// Roll records which listings a file names, as a mark of eight bytes for each. Comparing two rolls
// finds what a feed has dropped, whatever other sources have said of those listings in between.
type Roll []byte

const markBytes = 8

func skuMark(sku string) uint64       { return xxhash.Sum64String(sku) }
func pageMark(page offer.Page) uint64 { return ^uint64(page) }

func (r *Roll) put(mark uint64) { *r = binary.LittleEndian.AppendUint64(*r, mark) }

func (r Roll) marks() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for at := 0; at < len(r) && yield(binary.LittleEndian.Uint64(r[at:])); {
			at += markBytes
		}
	}
}

// add marks a row's listing, rejected or not. It reports false if there is no telling which that is.
func (r *Roll) add(row *feed.Row) bool {
	sku, link := row.Item.SKU, row.Item.URL
	if row.Rejected != nil {
		switch row.Rejected.Code {
		case "invalid_sku":
			sku = ""
		case "too_many_cells": // Any cell but the first may have moved.
			if link = ""; strings.TrimSpace(row.Cells[0]) != sku {
				sku = ""
			}
		}
	}
	switch {
	case sku != "":
		r.put(skuMark(sku))
	case offer.IsWebAddress(link):
		r.put(pageMark(offer.PageOf(link)))
	default:
		return false
	}
	return true
}

// checklist is a set of marks, some of them ticked off.
type checklist struct {
	marks  []uint64
	ticked []bool
	open   int
}

func newChecklist(marks []uint64) *checklist {
	slices.Sort(marks)
	marks = slices.Compact(marks)
	return &checklist{marks: marks, ticked: make([]bool, len(marks)), open: len(marks)}
}

func (c *checklist) tick(roll Roll) {
	for mark := range roll.marks() {
		if at, listed := slices.BinarySearch(c.marks, mark); listed && !c.ticked[at] {
			c.ticked[at] = true
			c.open--
		}
	}
}

// find reports whether a mark is on the list, and whether it is there and not ticked off.
func (c *checklist) find(mark uint64) (listed, open bool) {
	at, listed := slices.BinarySearch(c.marks, mark)
	return listed, listed && !c.ticked[at]
}
