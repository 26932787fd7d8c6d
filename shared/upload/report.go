package upload

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"lowtide/shared/offer"
)

// MaxReportedProblems bounds a report's list of problems; its counts are always whole.
const MaxReportedProblems = 1000

// Report tells a retailer what became of an upload. Once it is done, the counts add up to Rows.
type Report struct {
	ID         int64     `json:"id,string"`
	Retailer   string    `json:"retailer"`
	Key        string    `json:"key"`
	UploadedAt time.Time `json:"uploaded_at"`
	State      State     `json:"state"`
	// Refusal is why none of the file was used.
	Refusal *offer.Fault `json:"refusal,omitempty"`
	Rows    int64        `json:"rows"`
	Counts
	Problems []Problem `json:"problems"`
}

// Final reports whether nothing more will happen to the upload.
func (r *Report) Final() bool { return r.State == Done || r.State == Refused }

// ReportKey is where the report on an uploaded file is kept.
func ReportKey(key string) string { return Reports + strings.TrimPrefix(key, Incoming) + ".json" }

// Finish writes the report of each of these uploads, or with nil of any, whose rows are all
// accounted for. Both the reader and the pipeline call it, since either can be the last to end.
func (s *Service) Finish(ctx context.Context, uploads []int64) error {
	complete, err := s.Store.CompleteUploads(ctx, uploads)
	if err != nil {
		return err
	}
	for _, id := range complete {
		if err := s.close(ctx, id, Done, nil); err != nil {
			return err
		}
	}
	return nil
}

// close writes the report before the state, so that a final upload always has one.
func (s *Service) close(ctx context.Context, id int64, state State, refusal *offer.Fault) error {
	report, err := s.Store.Report(ctx, id)
	if err != nil {
		return err
	}
	report.State, report.Refusal = state, refusal
	body, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	if err := s.Files.Put(ctx, ReportKey(report.Key), "application/json", append(body, '\n')); err != nil {
		return err
	}
	return s.Store.CloseUpload(ctx, id, state, refusal)
}
