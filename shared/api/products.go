package api

import (
	"context"

	"lowtide/shared/compare"
	"lowtide/shared/offer"
	"lowtide/shared/search"
)

type searchInput struct {
	Name         string               `query:"name" maxLength:"500" doc:"Words of the name in any order, a model number or a barcode"`
	Availability []offer.Availability `query:"availability" enum:"in_stock,out_of_stock,preorder,backorder,quote_only,delisted" doc:"By default any but delisted"`
	MinPrice     string               `query:"min_price" maxLength:"30" doc:"Without shipping, in the shopper's currency"`
	MaxPrice     string               `query:"max_price" maxLength:"30"`
	Retailer     string               `query:"retailer" pattern:"^[A-Za-z0-9._-]{1,63}$" patternDescription:"a retailer's ID"`
	Category     string               `query:"category" maxLength:"1000" doc:"Any level of a category's path, or several"`
	Brand        string               `query:"brand" maxLength:"255"`
	Sort         search.Order         `query:"sort" enum:"relevance,price,drop" default:"relevance" doc:"price is lowest first, drop is biggest first"`
	Limit        int                  `query:"limit" minimum:"1" maximum:"1000" default:"20"`
	Cursor       string               `query:"cursor" maxLength:"200" doc:"The next_cursor of the page before"`
	MarketQuery
}

// Product is a product's details, with the outcome of its comparison.
type Product struct {
	compare.Description
	Best    *compare.Offer   `json:"best"`
	Verdict *compare.Verdict `json:"verdict"`
	Offers  []compare.Offer  `json:"offers"`
	Apart   []compare.Offer  `json:"apart,omitempty"`
}

func (s *server) productRoutes() {
	route(s.public, "GET /products", "Search for products", s.search, forShoppers)
	route(s.public, "GET /products/{id}", "Get a product", s.product, forShoppers)
}

func (s *server) search(ctx context.Context, in *searchInput) (*reply[search.Page], error) {
	market, err := s.Home().For(in.Country, in.Currency)
	if err != nil {
		return nil, err
	}
	return ok(search.NewService(s.Postgres).Search(ctx, search.Query{
		Name: in.Name, Retailer: in.Retailer, Brand: in.Brand, Category: in.Category, Availability: in.Availability,
		MinPrice: in.MinPrice, MaxPrice: in.MaxPrice, Market: market, Sort: in.Sort, Cursor: in.Cursor, Limit: in.Limit,
	}))
}

func (s *server) product(ctx context.Context, in *struct {
	ID string `path:"id"`
	MarketQuery
}) (*reply[Product], error) {
	market, err := s.Home().For(in.Country, in.Currency)
	if err != nil {
		return nil, err
	}
	id, err := s.FindProduct(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	answer, _, err := s.comparisons.Current(ctx, id, market)
	if err != nil {
		return nil, err
	}
	details, err := s.Postgres.ProductDetails(ctx, id)
	return ok(Product{Description: compare.Describe(answer.Product, details), Best: answer.Best, Verdict: answer.Verdict, Offers: answer.Offers, Apart: answer.Apart}, err)
}
