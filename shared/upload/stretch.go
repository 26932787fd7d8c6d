package upload

import (
	"context"
	"iter"
	"strconv"

	"lowtide/shared/feed"
	"lowtide/shared/observation"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

const rowsPerStretch = 5000

// Stretch is what the rows between two checkpoints leave in the store.
type Stretch struct {
	// From is the number of rows before it.
	From     int64
	Problems Tally
	Rejects  Rejects
	Roll     Roll
	Sales    Sales

	// end is how far the file was read with it.
	end          Checkpoint
	observations []observation.Observation
	shortcut     Shortcut
	// ready has the outcome of reading it and taking the shortcut.
	ready chan error
}

// readAhead cuts the rows after an upload's checkpoint into stretches. It works on the next two while
// the caller sends one, so that reading the file and writing to the store overlap.
func (s *Service) readAhead(ctx context.Context, upload Upload, rows iter.Seq2[*feed.Row, error]) <-chan *Stretch {
	stretches := make(chan *Stretch, 1)
	start := func(stretch *Stretch, work func() error) bool {
		select {
		case stretches <- stretch:
			go func() { stretch.ready <- problem.Contain(work) }()
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		defer close(stretches)
		err := problem.Contain(func() error {
			for stretch, err := range upload.stretches(rows) {
				if err != nil || !start(stretch, func() error { return s.takeShortcut(ctx, upload, stretch) }) {
					return err
				}
			}
			return nil
		})
		if err != nil {
			start(&Stretch{ready: make(chan error, 1)}, func() error { return err })
		}
	}()
	return stretches
}

func (u Upload) stretches(rows iter.Seq2[*feed.Row, error]) iter.Seq2[*Stretch, error] {
	return func(yield func(*Stretch, error) bool) {
		stretch, skip := u.nextStretch(), u.Read
		for row, err := range rows {
			if err != nil {
				yield(nil, err)
				return
			}
			if skip--; skip >= 0 {
				continue
			}
			if u.take(row, stretch); u.Read%rowsPerStretch != 0 && u.Read != u.Terms.Rows {
				continue
			}
			if stretch.end = u.Checkpoint; !yield(stretch, nil) {
				return
			}
			stretch = u.nextStretch()
		}
	}
}

func (u *Upload) nextStretch() *Stretch {
	return &Stretch{From: u.Read, ready: make(chan error, 1), observations: make([]observation.Observation, 0, min(rowsPerStretch, u.Terms.Rows-u.Read))}
}

func (u *Upload) take(row *feed.Row, stretch *Stretch) {
	u.Read++
	for found := range Problems(row) {
		stretch.Problems.Add(found)
	}
	if u.Terms.Tracked && !stretch.Roll.add(row) {
		u.Unnamed++
	}
	if row.Rejected == nil {
		stretch.observations = append(stretch.observations, u.observe(row))
		stretch.Sales.add(&row.Item)
	} else if u.RejectBytes < MaxRejectBytes {
		u.RejectBytes += stretch.Rejects.AddRow(row, u.RejectBytes == 0)
	}
}

func (u *Upload) observe(row *feed.Row) observation.Observation {
	return observation.Observation{
		Item:     row.Item,
		EventID:  u.eventID(strconv.Itoa(row.Number)),
		Retailer: u.Retailer,
		At:       u.At,
		Source:   offer.Feed,
		Upload:   observation.UploadRow{ID: u.ID, Row: row.Number},
	}
}

func (u *Upload) eventID(part string) string {
	return "upload-" + strconv.FormatInt(u.ID, 10) + "-" + part
}
