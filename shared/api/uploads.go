package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"lowtide/shared/upload"
)

// RejectsPageBytes is how much of a sheet of rejected rows one answer holds, within Lambda's limit.
const RejectsPageBytes = 4 << 20

// NewUpload asks for a place to upload a feed file to.
type NewUpload struct {
	Retailer string `json:"-"`
	Feed     string `json:"feed,omitempty" doc:"By default the retailer's default feed"`
	Filename string `json:"filename"`
}

// UploadSlot is that place. The file goes straight to S3, so its size does not concern the API.
type UploadSlot struct {
	Key string `json:"key"`
	URL string `json:"url" doc:"PUT the file here, starting within 15 minutes"`
}

// OfRetailer is the start of a retailer route's input.
type OfRetailer struct {
	Retailer string `path:"retailer" pattern:"^[A-Za-z0-9._-]+$"`
}

// UploadFilter picks uploads to list.
type UploadFilter struct {
	State upload.State `query:"state" enum:"reading,applying,delisting,waiting,done,refused"`
	Limit int          `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

type newUploadInput struct {
	OfRetailer
	Body NewUpload
}

type uploadsInput struct {
	OfRetailer
	UploadFilter
}

type uploadKeyInput struct {
	OfRetailer
	Key string `query:"key" required:"true" pattern:"^[^\\x00]+$"`
}

type uploadInput struct {
	OfRetailer
	ID int64 `path:"id"`
}

type rejectsInput struct {
	OfRetailer
	ID     int64 `path:"id"`
	Offset int64 `query:"offset" minimum:"0" maximum:"1000000000" doc:"An answer holds 4 MiB. After a full one, ask again from there"`
}

type sheetReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *server) uploadRoutes() {
	route(s.shop, "POST /{retailer}/uploads", "Start an upload", s.startUpload, created)
	route(s.shop, "GET /{retailer}/uploads", "List uploads", func(ctx context.Context, in *uploadsInput) (*reply[List[upload.Report]], error) {
		return list(s.Postgres.Reports(ctx, in.Retailer, in.State, in.Limit))
	})
	route(s.shop, "GET /{retailer}/uploads/report", "Get the report on a file", s.fileReport)
	route(s.shop, "GET /{retailer}/uploads/{id}", "Get the report on an upload", func(ctx context.Context, in *uploadInput) (*reply[upload.Report], error) {
		return ok(s.OwnReport(ctx, in.Retailer, in.ID))
	})
	route(s.shop, "GET /{retailer}/uploads/{id}/rejected.csv", "Get the rejected rows of an upload", s.rejectedRows)

	route(s.admin, "GET /uploads", "List the uploads of all retailers", func(ctx context.Context, in *UploadFilter) (*reply[List[upload.Report]], error) {
		return list(s.Postgres.Reports(ctx, "", in.State, in.Limit))
	})
	accepted := func(operation *huma.Operation) { operation.DefaultStatus = http.StatusAccepted }
	route(s.admin, "POST /uploads/{id}/approve", "Delist what an upload lacks", s.decideDelisting(upload.Approved), accepted)
	route(s.admin, "POST /uploads/{id}/decline", "Keep what an upload lacks", s.decideDelisting(upload.Declined), accepted)

}

func (s *server) startUpload(ctx context.Context, in *newUploadInput) (*reply[UploadSlot], error) {
	key, address, err := s.UploadSlot(ctx, in.Retailer, in.Body.Feed, in.Body.Filename)
	return ok(UploadSlot{Key: key, URL: address}, err)
}

func (s *server) fileReport(ctx context.Context, in *uploadKeyInput) (*reply[upload.Report], error) {
	id, err := s.Postgres.LatestUpload(ctx, in.Retailer, in.Key)
	if err != nil {
		return nil, err
	}
	return ok(s.Postgres.Report(ctx, id))
}

func (s *server) rejectedRows(ctx context.Context, in *rejectsInput) (*sheetReply, error) {
	if _, err := s.OwnReport(ctx, in.Retailer, in.ID); err != nil {
		return nil, err
	}
	sheet, err := s.Postgres.RejectedRows(ctx, in.ID, in.Offset, RejectsPageBytes)
	return &sheetReply{ContentType: "text/csv; charset=utf-8", Body: sheet}, err
}

func (s *server) decideDelisting(decision upload.Decision) func(context.Context, *idInput) (*reply[upload.Report], error) {
	uploads := s.Uploads()
	return func(ctx context.Context, in *idInput) (*reply[upload.Report], error) {
		if err := uploads.Decide(ctx, in.ID, decision); err != nil {
			return nil, err
		}
		return ok(s.Postgres.Report(ctx, in.ID))
	}
}
