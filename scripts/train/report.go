package main

import (
	"fmt"
	"io"

	"lowtide/shared/match"
	"lowtide/shared/match/dataset"
	"lowtide/shared/match/model"
)

func report(to io.Writer, m *model.Model, sets []*set) {
	var all dataset.Scores
	for _, s := range sets {
		var own dataset.Scores
		for _, pair := range s.valid {
			verdict := match.Judge(match.PrepareFor(m, pair.Left), match.PrepareFor(m, pair.Right))
			own.Add(verdict, pair.Same)
			all.Add(verdict, pair.Same)
		}
		if len(s.valid) > 0 {
			fmt.Fprintf(to, "%s\n%s", s.name, &own)
		}
	}
	fmt.Fprintf(to, "all\n%s", &all)
}
