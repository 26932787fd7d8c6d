package alert

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lowtide/shared/money"
	"lowtide/shared/problem"
)

const maxDays = 3650

// Wish is a rule as someone asked for it, not yet checked.
type Wish struct {
	// Kind, when empty, follows from which of TargetPrice, Percent and Days is set.
	Kind          Kind
	Currency      money.Currency
	TargetPrice   string
	Percent, Days int
	IncludeUsed   bool
	Retailers     []string
}

// Rule checks the wish, and fixes a percentage to the product's lowest price now.
func (w Wish) Rule(offers []Offer, now time.Time) (rule Rule, err error) {
	rule = Rule{
		Kind: w.kind(), Currency: w.Currency, Target: AnyPrice, Percent: w.Percent, Days: w.Days,
		IncludeUsed: w.IncludeUsed, Retailers: slices.Compact(slices.Sorted(slices.Values(w.Retailers))),
	}
	if err := w.check(); err != nil {
		return rule, err
	}
	rule.FirstPrice = rule.lowestPrice(offers, now)
	switch {
	case w.TargetPrice != "":
		rule.Target, err = parseTarget(w.Currency, w.TargetPrice)
	case rule.Kind == Drop && !rule.FirstPrice.Known:
		err = problem.Invalid.Errorf("percent: the product has no price in %s to drop from; give a target_price", w.Currency)
	case rule.Kind == Drop:
		rule.Target = rule.FirstPrice.Minor * money.Minor(100-w.Percent) / 100
	}
	return rule, err
}

func (w Wish) kind() Kind {
	switch {
	case w.Percent != 0:
		return cmp.Or(w.Kind, Drop)
	case w.Days != 0:
		return cmp.Or(w.Kind, Lowest)
	}
	return cmp.Or(w.Kind, Target)
}

func (w Wish) check() error {
	switch kind := w.kind(); {
	case kind == Target && w.TargetPrice == "":
		return problem.Invalid.Errorf("give a target_price, a percent, a number of days, or the kind back_in_stock")
	case kind == Drop && w.TargetPrice != "":
		return problem.Invalid.Errorf("give a target_price or a percent, not both")
	case kind == Drop && (w.Percent < 1 || w.Percent > 99):
		return problem.Invalid.Errorf("percent: give a whole number from 1 to 99")
	case kind == Lowest && (w.Days < 2 || w.Days > maxDays):
		return problem.Invalid.Errorf("days: give a whole number from 2 to %d", maxDays)
	case kind != Drop && w.Percent != 0:
		return problem.Invalid.Errorf("percent: an alert of kind %s has none", kind)
	case kind != Lowest && w.Days != 0:
		return problem.Invalid.Errorf("days: an alert of kind %s has none", kind)
	}
	return nil
}

// lowestPrice is that of an offer that can be bought or, failing that, of any that the rule covers.
func (r *Rule) lowestPrice(offers []Offer, now time.Time) money.Maybe {
	covered := r.covered(offers)
	if len(covered) == 0 {
		return money.Maybe{}
	}
	return covered[max(0, slices.IndexFunc(covered, func(o *Offer) bool { return o.eligible(now) }))].Price
}

func parseTarget(currency money.Currency, text string) (money.Minor, error) {
	target, err := currency.Parse(strings.TrimSpace(text))
	if err != nil {
		return 0, problem.Invalid.Errorf("target_price: %.150v", err)
	}
	if target <= 0 {
		return 0, problem.Invalid.Errorf("target_price: must be above zero")
	}
	return target, nil
}

// Revise gives the alert another target, if one is given, and starts or pauses it.
func (a *Alert) Revise(targetPrice string, active bool) (err error) {
	if targetPrice != "" {
		if a.Target, err = parseTarget(a.Currency, targetPrice); err != nil {
			return err
		}
		if a.Kind == Drop {
			a.Kind, a.Percent = Target, 0
		}
	}
	a.State, a.ToldListing = Paused, 0
	if active {
		a.State = Active
	}
	return nil
}
