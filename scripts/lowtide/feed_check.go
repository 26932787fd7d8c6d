package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"time"

	"github.com/segmentio/encoding/json"

	"lowtide/shared/feed"
	"lowtide/shared/offer"
	"lowtide/shared/retailer"
	"lowtide/shared/upload"
)

type feedCheck struct {
	File     string   `arg:"" type:"existingfile" help:"The feed file."`
	Country  string   `required:"" placeholder:"US" help:"The retailer's country."`
	Currency []string `placeholder:"USD" help:"The retailer's currencies (default: the country's)."`
	Site     string   `placeholder:"URL" help:"The retailer's address, for feeds whose links lack one."`
	withMapping
	output
}

// Run checks the file to its end first, as an upload does, so that a refused one shows no offers.
func (c *feedCheck) Run(ctx context.Context) (err error) {
	options := feed.Options{Now: time.Now()}
	if options.Retailer, err = retailer.New("check", c.Country, c.Currency, c.Site); err != nil {
		return err
	}
	if options.Mapping, err = c.mapping(); err != nil {
		return err
	}
	file, size, err := openFeed(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	var run upload.DryRun
	if c.JSON {
		_, err = feed.Verify(file, size, options)
	} else {
		run, err = upload.Try(ctx, file, size, options)
	}
	if refusal, refused := errors.AsType[*feed.Refusal](err); refused {
		return c.refuse(offer.Fault{Code: refusal.Code, Message: refusal.Message})
	} else if err != nil {
		return err
	}
	if c.JSON {
		return streamCheck(feed.Read(file, size, options))
	}
	printCheck(run)
	return nil
}

func (c *feedCheck) refuse(cause offer.Fault) error {
	answer := map[string]any{"offers": []any{}, "rejected": 0, "problems": []upload.Problem{{Fault: cause}}, "refusal": cause}
	return errors.Join(c.show(answer, func() {}), refusedFeed(c.File, cause))
}

func refusedFeed(file string, cause offer.Fault) error {
	return fmt.Errorf("%s was refused: %s", file, plain(cause.Message))
}

func printCheck(run upload.DryRun) {
	printPreviews(run.First)
	fmt.Printf("\n%d rows read as %s: %d offers, %d rejected.\n", run.Rows, run.Format, run.Accepted, run.Rejected)
	printGroups("Rejected", run.Problems)
	printGroups("Accepted with a warning", run.Warnings)
}

func printPreviews(offers []offer.Preview) {
	printTable("SKU\tPRICE\tSHIPPING\tAVAILABILITY\tTITLE", offers[:min(len(offers), upload.PreviewsShown)], func(o offer.Preview) []string {
		return []string{o.SKU, orDash(o.Price) + " " + string(o.Currency), orDash(o.Shipping), string(o.Availability), shorten(o.Title, 60)}
	})
}

// streamCheck prints each offer as it is read. The problems, which come last, wait in a file.
func streamCheck(rows iter.Seq2[*feed.Row, error]) error {
	spool, err := upload.ScratchFile()
	if err != nil {
		return err
	}
	defer spool.Close()
	offers, problems, rejected := jsonLines{Writer: bufio.NewWriter(os.Stdout)}, jsonLines{Writer: bufio.NewWriter(spool)}, 0
	fmt.Fprint(offers, "{\n  \"offers\": [")
	for row, err := range rows {
		if err != nil {
			return err
		}
		if row.Rejected != nil {
			rejected++
		} else {
			offers.add(row.Item.Preview())
		}
		for problem := range upload.Problems(row) {
			problems.add(problem)
		}
	}
	if err := problems.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(offers, "\n  ],\n  \"rejected\": %d,\n  \"problems\": [", rejected)
	if _, err := io.Copy(offers, io.NewSectionReader(spool, 0, 1<<62)); err != nil {
		return err
	}
	fmt.Fprint(offers, "\n  ]\n}\n")
	return offers.Flush()
}

// jsonLines writes the members of a JSON list, one a line. Flush reports any failure.
type jsonLines struct {
	*bufio.Writer
	separator string
}

func (l *jsonLines) add(member any) {
	line := append(append(l.AvailableBuffer(), l.separator...), "\n    "...)
	line, _ = json.Append(line, member, 0) // Strings and numbers always encode.
	_, _ = l.Write(line)
	l.separator = ","
}
