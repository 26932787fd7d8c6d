package services

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3afero"
	"github.com/spf13/afero"

	"lowtide/shared/upload"
)

func (s *Services) startS3(context.Context) error {
	listen, err := s.endpoint("s3")
	if err != nil {
		return err
	}
	root := filepath.Join(s.Data, "s3")
	if err := os.MkdirAll(filepath.Join(root, upload.Incoming), 0o755); err != nil {
		return err
	}
	// The backend's own record of ETags would go out of date when a file is changed in the folder.
	backend, err := s3afero.SingleBucket(s.Settings.Bucket, afero.NewBasePathFs(afero.NewOsFs(), root), forgetful{afero.NewMemMapFs()})
	if err != nil {
		return err
	}
	keys := aws.Credentials{AccessKeyID: "lowtide", SecretAccessKey: listen.password}
	s.Folder = &Folder{Root: root, Stirred: make(chan struct{}, 1)}
	server := &http.Server{Handler: signedBy(keys, s.Folder.notePuts(gofakes3.New(backend).Server())), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listen.listener) }()
	s.onStop(func() { _ = server.Close() })
	// The folder's own trigger loses no event, and a sweep would take files that are still being written.
	s.Settings.SweepAfter = 0
	s.Settings.S3Endpoint, s.Settings.S3AccessKey, s.Settings.S3SecretKey = "http://"+listen.address(), keys.AccessKeyID, keys.SecretAccessKey
	return nil
}

// forgetful is a file system in which nothing that was written can be opened again.
type forgetful struct{ afero.Fs }

func (forgetful) Open(string) (afero.File, error) { return nil, os.ErrNotExist }
