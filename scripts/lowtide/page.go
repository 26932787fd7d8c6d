package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gogs/chardet"

	"lowtide/shared/money"
	"lowtide/shared/page"
)

type pageCommand struct {
	Check pageCheck `cmd:"" help:"Show what a saved shop page would give. Needs no server."`
}

type pageCheck struct {
	File      string   `arg:"" type:"existingfile" help:"The page's HTML, plain or gzipped."`
	URL       string   `required:"" help:"The address that the page came from."`
	Category  bool     `help:"Read it as a list of products."`
	Country   string   `placeholder:"US" help:"The retailer's country."`
	Currency  []string `placeholder:"USD" help:"The retailer's currencies."`
	Selectors string   `type:"existingfile" placeholder:"FILE" help:"Selectors to try, in YAML or JSON."`
	Charset   string   `placeholder:"NAME" help:"The file's encoding (default: detected)."`
	output
}

type pageReport struct {
	Offers       []page.Preview `json:"offers"`
	Next         string         `json:"next,omitempty"`
	Blocked      bool           `json:"blocked,omitempty"`
	NeedsScripts bool           `json:"needs_scripts,omitempty"`
}

func (c *pageCheck) Run() error {
	options, err := c.options()
	if err != nil {
		return err
	}
	parsed, err := c.parse()
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	var found page.Category
	if c.Category {
		found = parsed.Category(options)
	} else {
		found.Items = parsed.Offers(options)
	}
	report := pageReport{Offers: []page.Preview{}, Next: found.Next}
	for _, item := range found.Items {
		report.Offers = append(report.Offers, item.Preview())
	}
	if len(found.Items) == 0 {
		report.Blocked = parsed.Blocked()
		report.NeedsScripts = !report.Blocked && parsed.NeedsScripts()
	}
	return c.show(report, report.print)
}

func (c *pageCheck) options() (options page.Options, err error) {
	options.Country = strings.ToUpper(c.Country)
	if _, known := money.CurrencyOf(options.Country); !known && c.Country != "" {
		return options, fmt.Errorf("%q is not a two-letter country code such as US", c.Country)
	}
	for _, code := range c.Currency {
		currency, err := money.ParseCurrency(code)
		if err != nil {
			return options, err
		}
		options.Currencies = append(options.Currencies, currency)
	}
	if c.Selectors == "" {
		return options, nil
	}
	text, err := os.ReadFile(c.Selectors)
	if err == nil {
		options.Selectors, err = page.ParseSelectors(text)
	}
	return options, err
}

// parse detects the encoding, as a file has no Content-Type, and a browser saves a page as UTF-8
// whatever its meta tag says.
func (c *pageCheck) parse() (*page.Page, error) {
	body, err := readPage(c.File)
	if err != nil {
		return nil, err
	}
	var detected string
	if best, err := chardet.NewHtmlDetector().DetectBest(body); err == nil {
		detected = best.Charset
	}
	return page.Parse(body, "text/html; charset="+cmp.Or(c.Charset, detected), c.URL)
}

func readPage(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	body, err := readAtMost(file)
	if err != nil || !bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		return body, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return readAtMost(unpacked)
}

func readAtMost(source io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(source, page.MaxBytes+1))
	if len(body) > page.MaxBytes {
		return nil, page.ErrTooLarge
	}
	return body, err
}

func (r pageReport) print() {
	switch {
	case r.Blocked:
		fmt.Println("This is a CAPTCHA or a block page.")
	case r.NeedsScripts:
		fmt.Println("No product was found. The page seems to need JavaScript.")
	case len(r.Offers) == 0:
		fmt.Println("No product was found. For a list of products, add --category.")
	default:
		printTable("SKU\tPRICE\tCURRENCY\tAVAILABILITY\tTITLE", r.Offers, func(o page.Preview) []string {
			return []string{orDash(o.SKU), orDash(o.Price), orDash(o.Currency), orDash(o.Availability), shorten(orDash(o.Title), 60)}
		})
	}
	if r.Next != "" {
		fmt.Println("\nNext page:", plain(r.Next))
	}
}
