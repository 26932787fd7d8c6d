package stores

import (
	"context"

	"lowtide/shared/alert"
	"lowtide/shared/compare"
)

// Home is the market of a shopper who says nothing.
func (s *Stores) Home() compare.Market {
	return compare.Market{Country: s.Settings.Country, Currency: s.Settings.Currency, Assumed: true}
}

// FindProduct returns the product that an ID in a request now leads to.
func (s *Stores) FindProduct(ctx context.Context, text string) (int64, error) {
	ref, err := compare.ParseID(text)
	if err != nil {
		return 0, err
	}
	return s.Postgres.FindProduct(ctx, ref)
}

// Signer signs shoppers' links.
func (s *Stores) Signer() alert.Signer { return alert.Signer(s.Settings.SigningSecret) }

// LinkHolder returns whose link ends in a token, or alert.ErrBadLink.
func (s *Stores) LinkHolder(ctx context.Context, purpose alert.Purpose, token string) (h alert.Holder, err error) {
	if h.Grant, err = s.Signer().Open(purpose, token); err == nil {
		h.ID, h.Shopper, err = s.Postgres.ShopperAt(ctx, h.ChannelID)
	}
	return h, err
}
