// Command train makes the matching model from labelled data. See docs/matching.md.
package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"
)

type options struct {
	Data      string   `arg:"" type:"existingdir" help:"A folder with a subfolder for each set: train.csv.gz and valid.csv.gz, or offers.csv."`
	Decisions []string `type:"existingfile" help:"Labelled pairs to add, as written by 'lowtide match decisions --pairs'."`
	LeaveOut  []string `help:"Sets to report on without training on them."`
	Python    string   `default:"python3" help:"A Python that has the packages in requirements.txt."`
	Out       string   `default:"shared/match/model/model.gob.gz" help:"Where to write the model."`
}

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("train"), kong.Description("Trains the matching model."))
	command.FatalIfErrorf(o.run())
}

func (o *options) run() error {
	sets, err := loadSets(o.Data, o.Decisions)
	if err != nil {
		return err
	}
	taught := slices.DeleteFunc(slices.Clone(sets), func(s *set) bool { return slices.Contains(o.LeaveOut, s.name) })
	if len(taught) < 2 {
		return fmt.Errorf("%s holds no set to train on", o.Data)
	}
	m, err := train(taught, o.Python)
	if err != nil {
		return err
	}
	report(os.Stdout, m, sets)
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		return err
	}
	return os.WriteFile(o.Out, file.Bytes(), 0o644)
}
