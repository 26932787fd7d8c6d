package web

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"

	"lowtide/shared/compare"
	"lowtide/shared/search"
	"lowtide/shared/upload"
)

func (s *Site) retailerPages() {
	s.desk(asRetailer, "", s.uploads, s.startUpload)
	s.desk(asRetailer, "/check", func(v *visit) (*page, error) { return v.goTo("retailer", "") }, nil)
	s.route("POST /retailer/check", s.signedIn(asRetailer, s.check))
	s.desk(asRetailer, "/arrival", s.arrival, nil)
	s.desk(asRetailer, "/uploads/{id}", s.report, nil)
	s.desk(asRetailer, "/uploads/{id}/rejected.csv", s.rejectedRows, nil)
	s.desk(asRetailer, "/prices", s.standings, nil)
}

type reportPage struct {
	upload.Report
	// Done is how many rows have been dealt with.
	Done int64
}

func (s *Site) report(v *visit) (*page, error) {
	report, err := s.OwnReport(v.ctx, v.Retailer, number(v.r.PathValue("id")))
	return &page{template: "retailer-report", Title: filename(report.Key), Data: &reportPage{report, report.Total()}}, err
}

// rejectsShown is as much of a sheet as a function can return. The API has the rest.
const rejectsShown = 4 << 20

func (s *Site) rejectedRows(v *visit) (*page, error) {
	report, err := s.OwnReport(v.ctx, v.Retailer, number(v.r.PathValue("id")))
	if err != nil {
		return nil, err
	}
	sheet, err := s.Postgres.RejectedRows(v.ctx, report.ID, 0, rejectsShown)
	if err != nil {
		return nil, err
	}
	if len(sheet) == rejectsShown {
		sheet = sheet[:bytes.LastIndexByte(sheet, '\n')+1]
	}
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="rejected-%d.csv"`, report.ID))
	_, _ = v.w.Write(sheet)
	return nil, nil
}

var keyStamp = regexp.MustCompile(`^\d{8}T\d{6}Z-\w{6}-`)

// filename is what a retailer called the file under a key.
func filename(key string) string { return keyStamp.ReplaceAllString(path.Base(key), "") }

type standingsPage struct {
	Rows []search.Standing
	Next *string
	// Each of the rows is counted in one of these.
	Best, Beaten, Alone, Out int
}

func (s *Site) standings(v *visit) (*page, error) {
	shop, err := s.Postgres.Retailer(v.ctx, v.Retailer)
	if err != nil {
		return nil, err
	}
	query, err := queryOf(v, compare.Market{Country: shop.Country, Currency: shop.Currency()})
	if err != nil {
		return nil, err
	}
	var p standingsPage
	query.Retailer, query.Limit = shop.ID, rowsShown
	p.Rows, p.Next, err = s.searches.Standings(v.ctx, query)
	slices.SortStableFunc(p.Rows, func(a, b search.Standing) int { return cmp.Compare(b.Percent, a.Percent) })
	for _, row := range p.Rows {
		switch {
		case !row.Competes:
			p.Out++
		case row.Rival == nil:
			p.Alone++
		case row.Percent > 0:
			p.Beaten++
		default:
			p.Best++
		}
	}
	return &page{template: "retailer-prices", Title: "Your prices", Data: p}, err
}
