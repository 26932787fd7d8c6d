package upload

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"lowtide/shared/offer"
)

// Report tells a retailer what became of an upload. Once it is final, its Counts add up to Rows.
type Report struct {
	ID         int64     `json:"id,string"`
	Retailer   string    `json:"retailer"`
	Feed       string    `json:"feed"`
	Key        string    `json:"key"`
	UploadedAt time.Time `json:"uploaded_at"`
	State      State     `json:"state" enum:"reading,applying,delisting,waiting,done,refused"`
	// Refusal is why the file was not used.
	Refusal *offer.Fault `json:"refusal,omitempty"`
	Rows    int64        `json:"rows"`
	Counts
	Delisted int64    `json:"delisted" doc:"Listings that ended because no row holds them"`
	Missing  *Missing `json:"missing,omitempty"`
	Problems []Group  `json:"problems,omitzero" required:"false" doc:"Why rows were rejected"`
	Warnings []Group  `json:"warnings,omitzero" required:"false"`
}

// Final reports whether nothing more will happen to the upload, unless the operator acts.
func (r *Report) Final() bool { return r.State == Done || r.State == Refused || r.State == Waiting }

// ReportKey is where the report on an uploaded file is kept.
func ReportKey(key string) string { return Reports + strings.TrimPrefix(key, Incoming) + ".json" }

// RejectsKey is where its rejected rows are, if it has any.
func RejectsKey(key string) string {
	return Reports + strings.TrimPrefix(key, Incoming) + ".rejected.csv"
}

// Finish moves on those of some uploads that the pipeline has caught up with. The pipeline itself
// calls it, so it gives up on work that takes long, which the keeper then hands to another run.
func (s *Service) Finish(ctx context.Context, uploads []int64) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	return s.finish(ctx, uploads)
}

func (s *Service) finish(ctx context.Context, among []int64) error {
	uploads, err := s.Store.AccountedUploads(ctx, among)
	for i := 0; i < len(uploads) && err == nil; i++ {
		err = s.advance(ctx, uploads[i])
	}
	return err
}

func (s *Service) advance(ctx context.Context, upload Upload) (err error) {
	if upload.State == Applying {
		if err := s.Store.InLedger(ctx, upload.Retailer, func(ledger Ledger) error { return settle(ctx, ledger, upload.ID) }); err != nil {
			return err
		}
		if upload, err = s.Store.Upload(ctx, upload.ID); err != nil || upload.State != Delisting {
			return err
		}
	}
	switch {
	case !upload.Accounted:
		return s.delist(ctx, upload)
	case upload.Missing.Waits():
		return s.close(ctx, upload, Waiting, nil)
	}
	return s.close(ctx, upload, Done, nil)
}

// close writes the report before the state, so that a final upload always has one. The report
// beside a file is that of the file's newest version.
func (s *Service) close(ctx context.Context, upload Upload, state State, refusal *offer.Fault) error {
	report, err := s.Store.Report(ctx, upload.ID)
	if err != nil {
		return err
	}
	report.State, report.Refusal = state, refusal
	latest, err := s.Store.LatestUpload(ctx, upload.Retailer, report.Key)
	if err == nil && latest == upload.ID {
		err = s.write(ctx, report)
	}
	if err != nil {
		return err
	}
	return s.Store.CloseUpload(ctx, upload, state, refusal)
}

func (s *Service) write(ctx context.Context, report Report) error {
	if err := s.writeRejects(ctx, report); err != nil {
		return err
	}
	body, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return s.Files.Put(ctx, ReportKey(report.Key), "application/json", append(body, '\n'))
}

func (s *Service) writeRejects(ctx context.Context, report Report) error {
	if report.Rejected == 0 {
		return s.Files.Delete(ctx, RejectsKey(report.Key))
	}
	sheet, err := s.Store.RejectedRows(ctx, report.ID, 0, 2*MaxRejectBytes)
	if err != nil {
		return err
	}
	return s.Files.Put(ctx, RejectsKey(report.Key), "text/csv; charset=utf-8", sheet)
}
