package main

import (
	"math/rand/v2"

	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
	"lowtide/shared/match/model"
	"lowtide/shared/spec"
)

// pairUp makes pairs from the offers of clusters whose name ends in an even digit; the others are
// kept for judging. Each offer meets an earlier one of its cluster, and a look-alike from another.
func pairUp(offers []dataset.Offer) []dataset.Pair {
	var pairs []dataset.Pair
	random := rand.New(rand.NewPCG(1, 1))
	byCluster, byKey := map[string][]*dataset.Offer{}, map[int64][]*dataset.Offer{}
	for i := range offers {
		o := &offers[i]
		if o.Cluster == "" || o.Cluster[len(o.Cluster)-1]%2 == 1 {
			continue
		}
		if twins := byCluster[o.Cluster]; len(twins) > 0 {
			if twin := twins[random.IntN(len(twins))]; !contradict(o, twin) {
				pairs = append(pairs, dataset.Pair{Left: o.Listing, Right: twin.Listing, Labelled: true, Same: true})
			}
		}
		byCluster[o.Cluster] = append(byCluster[o.Cluster], o)
		for _, key := range match.PrepareFor(&model.Model{}, o.Listing).Keys() {
			if alike := byKey[key]; len(alike) > 0 {
				if other := alike[random.IntN(len(alike))]; other.Cluster != o.Cluster && other.Listing.Title != o.Listing.Title {
					pairs = append(pairs, dataset.Pair{Left: o.Listing, Right: other.Listing, Labelled: true})
				}
			}
			byKey[key] = append(byKey[key], o)
		}
	}
	return pairs
}

// contradict finds what a comparison site merges and Lowtide must not, such as two colours.
func contradict(a, b *dataset.Offer) bool {
	left, right := spec.Read(a.Listing.Title, "", nil), spec.Read(b.Listing.Title, "", nil)
	comparison := spec.Compare(&left, &right)
	return comparison.Veto(true) != nil
}
