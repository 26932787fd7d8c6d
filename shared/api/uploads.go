package api

import (
	"context"
	"time"

	"lowtide/shared/upload"
)

// NewUpload asks for a place to upload a feed file to.
type NewUpload struct {
	Retailer string `json:"-"`
	Filename string `json:"filename"`
}

// UploadSlot is that place. The file goes straight to S3, so its size does not concern the API.
type UploadSlot struct {
	Key string `json:"key"`
	URL string `json:"url" doc:"PUT the file here within an hour"`
}

// OfRetailer is the start of a retailer route's input.
type OfRetailer struct {
	Retailer string `path:"retailer" pattern:"^[A-Za-z0-9._-]+$"`
}

type uploadInput struct {
	OfRetailer
	Body NewUpload
}

type reportInput struct {
	OfRetailer
	Key string `query:"key" required:"true" pattern:"^[^\\x00]+$"`
}

func (s *server) uploadRoutes() {
	s.keyRoutes()
	shop := s.retailerGroup()
	route(shop, "POST /{retailer}/uploads", "Start an upload", s.startUpload, created)
	route(shop, "GET /{retailer}/uploads/report", "Get the report on an upload", s.uploadReport)
}

func (s *server) startUpload(ctx context.Context, in *uploadInput) (*reply[UploadSlot], error) {
	shop, err := s.Postgres.Retailer(ctx, in.Retailer)
	if err != nil {
		return nil, err
	}
	slot := UploadSlot{Key: upload.NewKey(shop.ID, in.Body.Filename, time.Now())}
	slot.URL, err = s.Bucket.UploadURL(ctx, slot.Key)
	return ok(slot, err)
}

func (s *server) uploadReport(ctx context.Context, in *reportInput) (*reply[upload.Report], error) {
	id, err := s.Postgres.LatestUpload(ctx, in.Retailer, in.Key)
	if err != nil {
		return nil, err
	}
	return ok(s.Postgres.Report(ctx, id))
}
