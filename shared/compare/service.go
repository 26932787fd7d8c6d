package compare

import (
	"context"
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"

	"lowtide/shared/offer"
	"lowtide/shared/problem"
	"lowtide/shared/rate"
)

// Ref names a product in one of three ways.
type Ref struct {
	ID   int64
	GTIN string
	Page offer.Page
	// URL is the address that Page came from, if a guess may be made when that page is unknown.
	URL string
}

func (r Ref) String() string {
	switch {
	case r.GTIN != "":
		return "gtin:" + r.GTIN
	case r.Page != 0:
		return "page:" + strconv.FormatInt(int64(r.Page), 36)
	}
	return "id:" + strconv.FormatInt(r.ID, 10)
}

// Store is the source of truth.
type Store interface {
	// FindProduct returns the product that a reference now leads to, or a NotFound problem.
	FindProduct(ctx context.Context, ref Ref) (int64, error)
	// FindProductOnPages returns the product on the first of the pages that is known, or a NotFound problem.
	FindProductOnPages(ctx context.Context, pages []offer.Page) (int64, error)
	// ProductOffers includes delisted listings, whose prices are still part of the past.
	ProductOffers(ctx context.Context, id int64) (Product, []Listing, error)
	Rates(ctx context.Context) ([]rate.Rate, error)
	// RatesDigest changes when any rate does.
	RatesDigest(ctx context.Context) (int64, error)
	CacheStanding(ctx context.Context, lag time.Duration) (deployment string, behind bool, err error)
}

// Cache holds ready answers, by product. Evicting a product drops all that is kept under it.
type Cache interface {
	// Generation changes when the cache may have gone back in time, as after a restart or a failover.
	Generation(ctx context.Context) (string, error)
	// Get returns nil unless the question's answer is there, and the reference still leads to it.
	Get(ctx context.Context, q Question) ([]byte, error)
	// Lease returns a token that the product's next eviction makes void.
	Lease(ctx context.Context, product int64) (string, error)
	// Put stores an answer if the lease still holds, so that a slow reader cannot restore an old one.
	Put(ctx context.Context, q Question, product int64, lease string, answer []byte, until time.Time) error
}

// Question is what a cached answer is an answer to.
type Question struct {
	Generation string
	Ref        Ref
	Market     Market
}

// Service answers from the cache, with the store behind it.
type Service struct {
	store Store
	cache Cache
	trust trust
}

// NewService returns a service that reads through the cache.
func NewService(store Store, cache Cache) *Service {
	return &Service{store: store, cache: cache, trust: trust{store: store, cache: cache}}
}

// Compare returns an Answer in JSON. A cache that fails only makes it slower.
func (s *Service) Compare(ctx context.Context, ref Ref, market Market) ([]byte, error) {
	answer, err := s.answer(ctx, ref, market)
	if ref.URL == "" || !problem.NotFound.Is(err) {
		return answer, err
	}
	// Where a guess led is not cached, since the address itself may be listed at any moment.
	product, err := s.store.FindProductOnPages(ctx, offer.PagesBehind(ref.URL))
	if err != nil {
		return nil, err
	}
	return s.answer(ctx, Ref{ID: product}, market)
}

func (s *Service) answer(ctx context.Context, ref Ref, market Market) ([]byte, error) {
	q := Question{Generation: s.trust.generation(ctx), Ref: ref, Market: market}
	if q.Generation != "" {
		cached, err := s.cache.Get(ctx, q)
		if cached != nil {
			return cached, nil
		}
		if err == nil {
			return s.fill(ctx, q)
		}
		s.trust.withdraw(ctx, err)
	}
	product, err := s.store.FindProduct(ctx, ref)
	if err != nil {
		return nil, err
	}
	answer, _, err := s.render(ctx, product, market)
	return answer, err
}

// fill takes the lease before it reads, so that any later change is certain to void it.
func (s *Service) fill(ctx context.Context, q Question) ([]byte, error) {
	product, err := s.store.FindProduct(ctx, q.Ref)
	if err != nil {
		return nil, err
	}
	lease, cacheErr := s.cache.Lease(ctx, product)
	confirmed, err := s.store.FindProduct(ctx, q.Ref)
	if err != nil {
		return nil, err
	}
	answer, until, err := s.render(ctx, confirmed, q.Market)
	if err == nil && cacheErr == nil && confirmed == product {
		cacheErr = s.cache.Put(ctx, q, product, lease, answer, until)
	}
	if cacheErr != nil {
		s.trust.withdraw(ctx, cacheErr)
	}
	return answer, err
}

func (s *Service) render(ctx context.Context, id int64, market Market) ([]byte, time.Time, error) {
	answer, until, err := s.Current(ctx, id, market)
	if err != nil {
		return nil, until, err
	}
	body, err := json.Marshal(answer)
	return body, until, err
}

// Current is Rank for a product as the store has it now, past the cache.
func (s *Service) Current(ctx context.Context, id int64, market Market) (answer Answer, until time.Time, err error) {
	product, listings, err := s.store.ProductOffers(ctx, id)
	if err != nil {
		return answer, until, err
	}
	if !allIn(market.Currency, listings) {
		rates, err := s.store.Rates(ctx)
		if err != nil {
			return answer, until, err
		}
		market.Rates = rate.Into(market.Currency, rates)
	}
	answer, until = Rank(product, listings, market, time.Now())
	return answer, until, nil
}
