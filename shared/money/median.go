package money

import "slices"

// Median sorts amounts, of which there is at least one, and returns their middle.
func Median(amounts []Minor) Minor {
	slices.Sort(amounts)
	return (amounts[(len(amounts)-1)/2] + amounts[len(amounts)/2]) / 2
}
