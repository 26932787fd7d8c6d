package upload

import (
	"context"
	"time"

	"lowtide/shared/pace"
)

const (
	// maxLead is the most stretches that wait in Kafka, which is enough to keep the pipeline busy.
	maxLead = 4
	// fewRows hold nobody up.
	fewRows = 200
	// slowWait is a wait for the pipeline that says its rows are costly, as new listings are.
	slowWait = 500 * time.Millisecond
	// maxWait keeps a feed moving when the pipeline is stopped, or has lost some rows.
	maxWait = 15 * time.Second
)

// throttle keeps a large feed only a little ahead of the pipeline. Retailers share partitions, so
// whatever it has queued, another retailer's update must wait for.
type throttle struct {
	store readingStore
	// lead is how many stretches may be waiting when the next is sent.
	lead int64
}

// await returns when it is the next stretch's turn.
func (t *throttle) await(ctx context.Context, upload *Upload) error {
	due, started := upload.Published-t.lead*rowsPerStretch-fewRows, time.Now()
	for due > 0 && time.Since(started) < maxWait {
		counted, err := t.store.CountedRows(ctx, upload.ID)
		if err != nil {
			return err
		}
		if counted >= due {
			break
		}
		if err := pace.Sleep(ctx, 10*time.Millisecond+time.Since(started)/20); err != nil {
			return err
		}
	}
	if time.Since(started) > slowWait {
		t.lead = 0
	} else if upload.Published > fewRows {
		t.lead = min(t.lead+1, maxLead-1)
	}
	return nil
}
