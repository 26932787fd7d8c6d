package spec

// Kind is a sort of specification, with what it means when two listings differ in it.
type Kind struct {
	Name string
	// Family groups kinds for the learned scorer, so that a new kind needs no new training.
	Family Family
	// Firm kinds veto a merge even between listings that share a part number. The others are too
	// often measured differently, as net in one shop and gross in the next.
	Firm bool
	// Slack, if set, makes a conflict firm when the two values are further apart than this share.
	Slack float64
	// Alone says what it means when only one of two listings states it.
	Alone Alone
	// Whole kinds are in doubt when one listing states only some of the other's values.
	Whole bool
	// Loose kinds conflict only if the two have no value in common.
	Loose bool
}

// Family is a group of kinds.
type Family int

// The families.
const (
	Technical Family = iota
	Storage
	Dimension
	Amount
	Look
	Release
	Tier
	Extra
	Licence
	Sort
	Families // how many there are
)

// Alone is the meaning of a specification that only one of two listings states.
type Alone int

const (
	// Harmless is a detail that the other shop left out.
	Harmless Alone = iota
	// Selects picks one of several variants. It is in doubt unless a part number, or another
	// specification that selects, is the same in both.
	Selects
	// Qualifies is in doubt unless a part number is the same in both.
	Qualifies
	// Changes makes it another product.
	Changes
)

// The kinds that are not particular to a category.
var (
	Capacity   = &Kind{Name: "capacity", Family: Storage, Firm: true, Alone: Selects}
	Colour     = &Kind{Name: "colour", Family: Look, Firm: true, Whole: true}
	Pack       = &Kind{Name: "pack size", Family: Amount, Firm: true, Alone: Changes}
	Edition    = &Kind{Name: "edition", Family: Tier, Firm: true, Alone: Qualifies, Whole: true}
	Accessory  = &Kind{Name: "accessory", Family: Extra, Firm: true, Alone: Changes, Loose: true}
	Bundle     = &Kind{Name: "bundle", Family: Extra, Firm: true, Alone: Changes}
	Console    = &Kind{Name: "console", Family: Tier, Firm: true, Alone: Qualifies}
	Maker      = detail("maker")
	Type       = &Kind{Name: "sort of product", Family: Sort, Loose: true}
	Condition  = &Kind{Name: "condition"}
	generation = &Kind{Name: "generation", Family: Release, Firm: true, Alone: Qualifies}
	year       = &Kind{Name: "year", Family: Release, Alone: Selects}
	count      = &Kind{Name: "count", Family: Amount, Firm: true, Alone: Qualifies}
	volume     = &Kind{Name: "volume", Family: Amount, Slack: 0.12, Alone: Selects}
	weight     = &Kind{Name: "weight", Family: Amount, Slack: 0.1, Alone: Selects}
	length     = &Kind{Name: "size", Family: Dimension, Slack: 0.03, Alone: Selects}
	size       = &Kind{Name: "size", Family: Dimension, Firm: true, Alone: Selects}
	power      = &Kind{Name: "power", Alone: Selects}
	frequency  = &Kind{Name: "speed"}
	rotation   = &Kind{Name: "rotation speed"}
	material   = &Kind{Name: "material", Loose: true}
	variety    = &Kind{Name: "variety", Family: Tier, Alone: Qualifies, Whole: true}
	attribute  = &Kind{Name: "attribute", Family: Look}
)

// detail makes a kind that tells products apart when both listings state it.
func detail(name string) *Kind { return &Kind{Name: name} }

// option is a detail that also holds between listings with one part number.
func option(name string) *Kind { return &Kind{Name: name, Firm: true} }

// Physical reports whether the kind describes the thing itself, rather than its edition or licence.
func (k *Kind) Physical() bool { return k.Family != Release && k.Family != Tier && k.Family != Licence }
