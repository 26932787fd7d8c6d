package feed

// seenSet holds hashes in about eight bytes each, where a map would take twenty or more. A hash's
// top 12 bits choose a small open-addressed table, which stores its low 48. The tables grow one at
// a time, so that memory never doubles. With 60 bits, one file in 20,000 of ten million rows has a
// row that is wrongly reported as a repeat.
type seenSet [1 << 12]seenTable

type seenTable struct {
	slots []fingerprint
	count int
}

// fingerprint ends in zero only in an empty slot.
type fingerprint [3]uint16

// add reports whether the hash is new.
func (s *seenSet) add(hash uint64) bool {
	table := &s[hash>>52]
	if 8*table.count >= 7*len(table.slots) {
		table.grow()
	}
	return table.add(fingerprint{uint16(hash >> 32), uint16(hash >> 16), max(1, uint16(hash))})
}

func (t *seenTable) add(mark fingerprint) bool {
	for at := int(mark[0]) * len(t.slots) >> 16; ; at++ {
		if at == len(t.slots) {
			at = 0
		}
		switch slot := &t.slots[at]; {
		case slot[2] == 0:
			*slot = mark
			t.count++
			return true
		case slot[2] == mark[2] && *slot == mark:
			return false
		}
	}
}

func (t *seenTable) grow() {
	old := t.slots
	*t = seenTable{slots: make([]fingerprint, len(old)+len(old)/4+8)}
	for _, mark := range old {
		if mark != (fingerprint{}) {
			t.add(mark)
		}
	}
}
