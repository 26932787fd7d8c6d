package match

import (
	"cmp"
	"slices"

	"lowtide/shared/offer"
	"lowtide/shared/spec"
)

// Candidate is a stored listing that may sell the same product as the one to resolve.
type Candidate struct {
	ProductID int64
	Profile   *Profile
}

// Outcome says where a listing belongs. With a ProductID of 0 it founds a new product.
type Outcome struct {
	ProductID int64
	// Twins are other products that the listing shows to be the same as ProductID.
	Twins []int64
	// Doubted is a product that the new one may be the same as, for a person to decide.
	Doubted int64
	// Confidence is the probability that the listing belongs to ProductID or Doubted; without
	// either, that it belongs to no known product.
	Confidence float64
	Reason     string
}

// A claim is the case for one product: the verdict on its listing that fits best.
type claim struct {
	Verdict
	product int64
	members []*Profile
	// backers are the retailers that give this product the listing's barcode.
	backers []string
}

// Resolve picks the product of a prepared listing among its candidates.
func (p *Profile) Resolve(candidates []Candidate) Outcome {
	claims := groupByProduct(candidates)
	if len(claims) == 0 {
		return Outcome{Confidence: 1, Reason: "no other listing is like it"}
	}
	for _, c := range claims {
		p.weigh(c)
	}
	slices.SortFunc(claims, func(a, b *claim) int {
		return cmp.Or(cmp.Compare(b.strength(), a.strength()), cmp.Compare(len(b.backers), len(a.backers)),
			compareFit(&b.Verdict, &a.Verdict), cmp.Compare(a.product, b.product))
	})
	best := claims[0]
	if best.Decision == Match && slices.ContainsFunc(claims[1:], best.tiesWith) {
		best.Decision, best.Reason = Review, "it fits several different products equally well"
	}
	switch best.Decision {
	case Match:
		return Outcome{ProductID: best.product, Twins: best.twinsAmong(claims[1:]), Confidence: best.Score, Reason: best.Reason}
	case Review:
		return Outcome{Doubted: best.product, Confidence: best.Score, Reason: best.Reason}
	}
	return Outcome{Confidence: 1 - best.Score, Reason: "unlike the nearest product: " + best.Reason}
}

func groupByProduct(candidates []Candidate) []*claim {
	var claims []*claim
	for _, candidate := range candidates {
		i := slices.IndexFunc(claims, func(c *claim) bool { return c.product == candidate.ProductID })
		if i < 0 {
			i, claims = len(claims), append(claims, &claim{product: candidate.ProductID})
		}
		claims[i].members = append(claims[i].members, candidate.Profile)
	}
	return claims
}

// weigh judges a product by its best listing, unless another of its listings rules the merge out:
// a title without a colour must not join the black one to the white one.
func (p *Profile) weigh(c *claim) {
	var veto *Verdict
	for i, member := range c.members {
		v := Judge(p, member)
		if v.basis == byBarcode && !slices.Contains(c.backers, member.Retailer) {
			c.backers = append(c.backers, member.Retailer)
		}
		if v.vetoed {
			veto = &v
		}
		if i == 0 || cmp.Or(cmp.Compare(v.strength(), c.strength()), compareFit(&v, &c.Verdict)) > 0 {
			c.Verdict = v
		}
	}
	switch {
	case c.basis == byBarcode || c.Decision == Distinct:
	case slices.ContainsFunc(c.members, p.isSibling):
		c.Decision, c.Reason, c.Score = Distinct, "this retailer already lists it under another SKU", min(c.Score, reviewScore)
	case veto != nil && c.Decision == Match:
		c.Decision, c.Reason = Review, veto.Reason
	}
}

// isSibling: a shop that lists two things in one condition tells us that they are two products.
func (p *Profile) isSibling(other *Profile) bool {
	return p.Retailer == other.Retailer && p.condition() == other.condition()
}

func (p *Profile) condition() offer.Condition {
	if p.Condition != "" && p.Condition != offer.New {
		return p.Condition
	}
	return cmp.Or(offer.Condition(p.sheet.Value(spec.Condition)), offer.New)
}

func (v *Verdict) strength() int {
	switch v.Decision {
	case Match:
		return 10 + int(v.basis)
	case Review:
		return 1 + int(v.basis)
	}
	return 0
}

func compareFit(a, b *Verdict) int {
	if a.Decision == Match && a.basis == byTitle && a.loose != b.loose {
		return cmp.Compare(b.loose, a.loose)
	}
	return cmp.Compare(a.Score, b.Score)
}

// tiesWith reports whether another product fits as well, and is known to be a different one.
func (c *claim) tiesWith(other *claim) bool {
	if other.strength() != c.strength() || c.basis == byBarcode || other.loose > c.loose {
		return false
	}
	return anyPair(c.members, other.members, func(a, b *Profile) bool { return c.basis == byTitle && a.isSibling(b) || Judge(a, b).vetoed })
}

// twinsAmong finds products that were founded apart only because this listing, which has the
// barcode or part number of both, had not yet arrived.
func (c *claim) twinsAmong(others []*claim) (twins []int64) {
	members := slices.Clip(c.members)
	for _, other := range others {
		if other.Decision == Match && other.basis > byTitle && !anyPair(members, other.members, mustStayApart) {
			twins, members = append(twins, other.product), append(members, other.members...)
		}
	}
	return twins
}

func mustStayApart(a, b *Profile) bool { return a.isSibling(b) || Judge(a, b).vetoed }

func anyPair(left, right []*Profile, test func(a, b *Profile) bool) bool {
	return slices.ContainsFunc(left, func(a *Profile) bool {
		return slices.ContainsFunc(right, func(b *Profile) bool { return test(a, b) })
	})
}
