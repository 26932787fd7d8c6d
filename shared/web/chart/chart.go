// Package chart lays out a step chart of prices, for a template to draw as SVG.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"lowtide/shared/history"
	"lowtide/shared/money"
	"lowtide/shared/offer"
)

const (
	// size is the width and the height of the space that paths are in.
	size = 1000
	// maxLines is how many colours can be told apart.
	maxLines = 8
)

// Mark is a named price to draw as a level. The zero one is none.
type Mark struct {
	Name  string
	Price money.Minor
	// Y is in percent from the top, as X is from the left.
	Y float64
}

// Line is one retailer's prices.
type Line struct {
	Retailer  string
	Condition offer.Condition
	// Colour counts from 1.
	Colour int
	Path   string
	// Steps has "x,y,price" for each step, or "x" where nothing is on sale, with spaces between.
	Steps string
	// Low is its lowest price, and End its present one if it has one.
	Low money.Minor
	End *Mark
}

// Plot is a whole chart.
type Plot struct {
	From, To time.Time
	Lines    []Line
	// Omitted is how many dearer lines there was no room for.
	Omitted int
	// Floor is the area under the lowest price of the first line's condition.
	Floor  string
	Prices []Mark
	Dates  []Date
	Mark   Mark

	bottom, top money.Minor
}

// Draw lays out lines, of which there is at least one, and each has a price.
func Draw(lines []history.Line, from, to time.Time, currency money.Currency, mark Mark) *Plot {
	p := &Plot{From: from, To: to, Mark: mark, Omitted: max(0, len(lines)-maxLines)}
	lines = cheapest(lines)
	low, high := cmp.Or(mark.Price, money.Max), mark.Price
	for _, line := range lines {
		lineLow, lineHigh := extent(line)
		low, high = min(low, lineLow), max(high, lineHigh)
	}
	p.scale(low, high)
	p.Dates, p.Mark.Y = p.dates(), p.y(mark.Price)/10
	for i, line := range lines {
		p.Lines = append(p.Lines, p.line(line, i+1, currency))
	}
	p.Floor = p.floor(slices.DeleteFunc(slices.Clone(lines), func(l history.Line) bool { return l.Condition != lines[0].Condition }))
	return p
}

// cheapest keeps the lines that went lowest, in their order.
func cheapest(lines []history.Line) []history.Line {
	for lines = slices.Clone(lines); len(lines) > maxLines; {
		dearest, worst := 0, money.Minor(0)
		for i, line := range lines {
			if low, _ := extent(line); low >= worst {
				dearest, worst = i, low
			}
		}
		lines = slices.Delete(lines, dearest, dearest+1)
	}
	return lines
}

func extent(line history.Line) (low, high money.Minor) {
	low = money.Max
	for _, step := range line.Steps {
		if step.Price.Known {
			low, high = min(low, step.Price.Minor), max(high, step.Price.Minor)
		}
	}
	return low, high
}

func (p *Plot) x(at time.Time) float64 {
	return math.Round(10*size*min(1, at.Sub(p.From).Seconds()/p.To.Sub(p.From).Seconds())) / 10
}

func (p *Plot) y(price money.Minor) float64 {
	return math.Round(size * float64(p.top-price) / float64(p.top-p.bottom))
}

func (p *Plot) line(line history.Line, colour int, currency money.Currency) Line {
	drawn := Line{Retailer: line.Retailer, Condition: line.Condition, Colour: colour}
	drawn.Low, _ = extent(line)
	var path, steps strings.Builder
	for _, step := range line.Steps {
		x, y := p.x(step.At), p.y(step.Price.Minor)
		fmt.Fprintf(&steps, " %g", x)
		if drawn.End != nil {
			fmt.Fprintf(&path, "H%g", x)
		} else if step.Price.Known {
			fmt.Fprintf(&path, "M%g %g", x, y)
		}
		if drawn.End = nil; step.Price.Known {
			drawn.End = &Mark{Price: step.Price.Minor, Y: y / 10}
			fmt.Fprintf(&path, "V%g", y)
			fmt.Fprintf(&steps, ",%g,%s", y, currency.Format(step.Price.Minor))
		}
	}
	if drawn.End != nil {
		fmt.Fprintf(&path, "H%d", size)
	}
	drawn.Path, drawn.Steps = path.String(), strings.TrimSpace(steps.String())
	return drawn
}

func (p *Plot) floor(lines []history.Line) string {
	type move struct {
		history.Step
		line int
	}
	var moves []move
	for i, line := range lines {
		for _, step := range line.Steps {
			moves = append(moves, move{step, i})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return a.At.Compare(b.At) })
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %d", size)
	prices, level := make([]money.Minor, len(lines)), money.Minor(0)
	for _, m := range moves {
		prices[m.line] = m.Price.Minor
		var lowest money.Minor
		for _, price := range prices {
			lowest = min(cmp.Or(lowest, price), cmp.Or(price, lowest))
		}
		if lowest != level {
			level = lowest
			fmt.Fprintf(&path, "H%gV%g", p.x(m.At), p.y(cmp.Or(lowest, p.bottom)))
		}
	}
	fmt.Fprintf(&path, "H%dV%dZ", size, size)
	return path.String()
}
