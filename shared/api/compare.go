package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/errgroup"

	"lowtide/shared/compare"
	"lowtide/shared/gtin"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

// MarketQuery is the part of a query that says who is shopping.
type MarketQuery struct {
	Country  string `query:"country" doc:"Where the shopper is; by default the deployment's country"`
	Currency string `query:"currency" doc:"What amounts are converted to; by default that country's currency"`
}

// ProductName names a product in exactly one of three ways.
type ProductName struct {
	ProductID string `query:"product_id" json:"product_id,omitempty"`
	GTIN      string `query:"gtin" json:"gtin,omitempty" doc:"A UPC, EAN, ISBN or GTIN-14"`
	URL       string `query:"url" json:"url,omitempty" doc:"The product's page at any shop" maxLength:"4096"`
}

type compareInput struct {
	ProductName
	MarketQuery
	IfNoneMatch string `header:"If-None-Match"`
}

type compareOutput struct {
	Status       int
	ContentType  string `header:"Content-Type" hidden:"true"`
	ETag         string `header:"ETag"`
	CacheControl string `header:"Cache-Control"`
	Body         []byte
}

// Basket is several products to compare.
type Basket struct {
	Products []ProductName `json:"products" minItems:"1" maxItems:"100" nullable:"false"`
}

// Comparisons answers a Basket.
type Comparisons struct {
	Data []*compare.Answer `json:"data" doc:"In the order asked, with null for a product that is not known"`
}

// basketWorkers leaves connections for other requests.
const basketWorkers = 3

func (s *server) compareRoutes() {
	route(s.public, "GET /compare", "Compare prices", s.compare, forShoppers, answers[compare.Answer](s, jsonType), func(operation *huma.Operation) {
		operation.Responses["304"] = &huma.Response{Description: "The answer with that ETag still holds"}
	})
	route(s.public, "POST /compare", "Compare several products", s.compareBasket, forShoppers, answers[Comparisons](s, jsonType))
}

func (s *server) compare(ctx context.Context, in *compareInput) (*compareOutput, error) {
	ref, err := in.ref()
	if err != nil {
		return nil, err
	}
	market, err := s.Home().For(in.Country, in.Currency)
	if err != nil {
		return nil, err
	}
	answer, err := s.comparisons.Compare(ctx, ref, market)
	// Any cache may keep the answer, but must ask again: a copy would add its age to that of ours.
	out := &compareOutput{
		Status: http.StatusOK, ContentType: jsonType, Body: answer, CacheControl: "public, max-age=0, must-revalidate",
		ETag: `"` + strconv.FormatUint(xxhash.Sum64(answer), 36) + `"`,
	}
	if in.IfNoneMatch == "*" || strings.Contains(in.IfNoneMatch, out.ETag) {
		out.Status, out.Body = http.StatusNotModified, nil
	}
	return out, err
}

func (s *server) compareBasket(ctx context.Context, in *struct {
	MarketQuery
	Body Basket
}) (*readyJSON, error) {
	market, err := s.Home().For(in.Country, in.Currency)
	if err != nil {
		return nil, err
	}
	found := slices.Repeat([][]byte{[]byte("null")}, len(in.Body.Products))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(basketWorkers)
	for i, name := range in.Body.Products {
		work.Go(func() error {
			ref, err := name.ref()
			var answer []byte
			if err == nil {
				answer, err = s.comparisons.Compare(ctx, ref, market)
			}
			switch {
			case err == nil:
				found[i] = answer
			case problem.NotFound.Is(err):
				return nil
			case problem.Invalid.Is(err):
				return problem.Invalid.Errorf("products[%d]: %v", i, err)
			}
			return err
		})
	}
	err = work.Wait()
	return readyList(found, ""), err
}

func (in *ProductName) ref() (compare.Ref, error) {
	switch {
	case strings.Contains(in.ProductID, ","):
		return compare.Ref{}, problem.Invalid.Errorf(`product_id: give one; for several, POST /compare {"products": [{"product_id": "1"}, …]}`)
	case in.ProductID != "" && in.GTIN+in.URL == "":
		return compare.ParseID(in.ProductID)
	case in.URL != "" && in.ProductID+in.GTIN == "":
		return compare.Ref{Page: offer.PageOf(in.URL), URL: in.URL}, nil
	case in.GTIN != "" && in.ProductID+in.URL == "":
		code, valid := gtin.Parse(in.GTIN)
		if !valid {
			return compare.Ref{}, problem.Invalid.Errorf("gtin: %.40q is not a barcode of 8, 12, 13 or 14 digits with a right check digit", in.GTIN)
		}
		return compare.Ref{GTIN: code}, nil
	}
	return compare.Ref{}, problem.Invalid.Errorf("give exactly one of product_id, gtin and url")
}
