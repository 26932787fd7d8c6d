// Command bench measures Lowtide, each figure beside its baseline from the same run.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime/pprof"
	"slices"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"lowtide/scripts/bench/figure"
)

// suites has each benchmark under its name; each adds itself from its own file. Scale 1 is full size.
var suites = map[string]func(ctx context.Context, scale float64) ([]figure.Figure, error){}

// lengthy suites run only when they are named.
var lengthy = map[string]bool{}

type options struct {
	Suites  []string `arg:"" optional:"" help:"Which to run (default: all but growth and soak)."`
	Scale   float64  `default:"1" help:"The share of the full size to run at."`
	JSON    bool     `name:"json" help:"Print JSON."`
	Profile string   `placeholder:"FILE" help:"Write a CPU profile."`
}

func main() {
	var o options
	kong.Parse(&o).FatalIfErrorf(o.run())
}

func (o *options) run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	names := slices.Sorted(maps.Keys(suites))
	if len(o.Suites) == 0 {
		o.Suites = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return lengthy[name] })
	}
	if o.Profile != "" {
		file, err := os.Create(o.Profile)
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var figures []figure.Figure
	for _, name := range o.Suites {
		if suites[name] == nil {
			return fmt.Errorf("there is no suite %q; choose from %v", name, names)
		}
		fmt.Fprintln(os.Stderr, "running", name)
		measured, err := suites[name](ctx, o.Scale)
		if figures = append(figures, measured...); err != nil {
			return errors.Join(o.print(figures), fmt.Errorf("%s failed, so its figures do not count: %w", name, err))
		}
	}
	return o.print(figures)
}

func (o *options) print(figures []figure.Figure) error {
	if o.JSON {
		return json.NewEncoder(os.Stdout).Encode(figures)
	}
	return printTable(figures)
}

func printTable(figures []figure.Figure) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORK\tMEASURED\tBASELINE\tRATIO\tTARGET")
	for _, f := range figures {
		var baseline, ratio, target string
		if f.BaselineValue != 0 {
			baseline, ratio = number(f.BaselineValue)+" "+f.Baseline, fmt.Sprintf("%.2f", f.Value/f.BaselineValue)
		}
		if f.Target != "" {
			target = f.Target + map[bool]string{true: ": met", false: ": MISSED"}[f.Met]
		}
		fmt.Fprintf(table, "%s\t%s %s\t%s\t%s\t%s\n", f.Name, number(f.Value), f.Unit, baseline, ratio, target)
	}
	return table.Flush()
}

func number(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.0f", value)
}
