package rate

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"
)

const (
	fetchEvery   = time.Hour
	fetchTimeout = 20 * time.Second
	firstRetry   = 4 * time.Minute
	maxDoublings = 6
	maxFileSize  = 1 << 20
)

// Store keeps the rates, and when the next fetch is due.
type Store interface {
	// ClaimRateFetch takes a fetch that is due, and says how many in a row have failed.
	ClaimRateFetch(ctx context.Context) (failures int, due bool, err error)
	ScheduleRateFetch(ctx context.Context, wait time.Duration, failures int) error
	ReplaceRates(ctx context.Context, source Source, rates []Rate) error
}

// Fetcher loads the European Central Bank's reference rates.
type Fetcher struct {
	Store Store
	URL   string
}

// Refresh fetches if that is due. Many machines are offline, so a run of failures is one warning.
func (f Fetcher) Refresh(ctx context.Context) error {
	failures, due, err := f.Store.ClaimRateFetch(ctx)
	if err != nil || !due {
		return err
	}
	rates, err := f.fetch(ctx)
	if err != nil {
		if failures == 0 && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot fetch exchange rates, and will keep trying quietly; `lowtide rate set` sets your own", "error", err)
		}
		return f.Store.ScheduleRateFetch(ctx, firstRetry<<min(failures, maxDoublings), failures+1)
	}
	if err := f.Store.ReplaceRates(ctx, ECB, rates); err != nil {
		return err
	}
	return f.Store.ScheduleRateFetch(ctx, fetchEvery, 0)
}

func (f Fetcher) fetch(ctx context.Context) ([]Rate, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return readECB(io.LimitReader(response.Body, maxFileSize))
}

// readECB takes the first day, which is the latest. A currency that cannot be read has no rate.
func readECB(file io.Reader) (rates []Rate, err error) {
	var envelope struct {
		Days []struct {
			Date  string `xml:"time,attr"`
			Rates []struct {
				Currency string `xml:"currency,attr"`
				Rate     string `xml:"rate,attr"`
			} `xml:"Cube"`
		} `xml:"Cube>Cube"`
	}
	if err := xml.NewDecoder(file).Decode(&envelope); err != nil {
		return nil, fmt.Errorf("read the rates: %w", err)
	}
	for _, day := range envelope.Days {
		if _, err := time.Parse(time.DateOnly, day.Date); err != nil {
			return nil, fmt.Errorf("read the rates' date: %w", err)
		}
		for _, quoted := range day.Rates {
			if r, err := New(ECB, "EUR", quoted.Currency, quoted.Rate, day.Date); err == nil {
				rates = append(rates, r)
			}
		}
		if len(rates) > 0 {
			return rates, nil
		}
	}
	return nil, errors.New("the file has no rates")
}
