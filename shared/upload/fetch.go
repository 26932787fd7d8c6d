package upload

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"lowtide/shared/egress"
	"lowtide/shared/offer"
	"lowtide/shared/problem"
)

// The results of a fetch that worked.
const (
	FetchUploaded  = "uploaded"
	FetchUnchanged = "unchanged"
)

const (
	fetchTimeout = 10 * time.Minute
	fetchRetry   = 15 * time.Minute
	// refreshWithin has even an unchanged file read again before its offers go stale.
	refreshWithin = offer.DefaultFreshFor * 3 / 4
)

// Fetch is a feed's address, with what is remembered of the file there.
type Fetch struct {
	ID int64
	// Revision counts the changes of the feed's settings.
	Revision int64
	Feed     Feed
	Source   Source
	Copy     Copy
}

// Copy identifies the file that was last downloaded.
type Copy struct {
	ETag, LastModified string
	At                 time.Time
}

// fetch puts the file at a feed's address in the bucket, where it is an upload like any other.
func (s *Service) fetch(ctx context.Context, id int64) error {
	fetch, err := s.Store.Fetch(ctx, id)
	if problem.NotFound.Is(err) {
		return nil
	} else if err != nil {
		return err
	}
	if found, err := s.reveal(ctx, &fetch); err != nil {
		return err
	} else if !found {
		return s.Store.SaveFetch(ctx, fetch, "the secret with the feed's address is gone; set the address again", fetchRetry)
	}
	file, err := ScratchFile()
	if err != nil {
		return err
	}
	defer file.Close()
	result, next := fetch.download(ctx, s.Web, file), fetch.Source.Interval()
	switch result {
	case FetchUnchanged:
	case FetchUploaded:
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := s.Files.PutFile(ctx, fetch.Feed.NewKey("fetched", time.Now()), "application/octet-stream", file); err != nil {
			return err
		}
	default:
		next = min(next, fetchRetry)
	}
	return s.Store.SaveFetch(ctx, fetch, result, next)
}

// download returns its result in words of its own, since an error's may quote the address.
func (f *Fetch) download(ctx context.Context, web *http.Client, to io.Writer) (result string) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.Source.URL, nil)
	if err != nil {
		return describeFailure(err)
	}
	conditional := f.prepare(request)
	response, err := web.Do(request)
	if err != nil {
		return describeFailure(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && conditional:
		return FetchUnchanged
	case status != http.StatusOK:
		return fmt.Sprintf("the server answered %d %s; check the address and its credentials", status, http.StatusText(status))
	case response.ContentLength > MaxFileBytes:
		return ErrTooLarge.Error()
	}
	if size, err := io.Copy(to, io.LimitReader(response.Body, MaxFileBytes+1)); err != nil {
		return describeFailure(err)
	} else if size > MaxFileBytes {
		return ErrTooLarge.Error()
	}
	f.Copy = Copy{ETag: response.Header.Get("ETag"), LastModified: response.Header.Get("Last-Modified"), At: time.Now()}
	return FetchUploaded
}

func (f *Fetch) prepare(request *http.Request) (conditional bool) {
	request.Header.Set("User-Agent", "Lowtide feed fetcher")
	if f.Source.Token != "" {
		request.Header.Set("Authorization", "Bearer "+f.Source.Token)
	} else if f.Source.Username+f.Source.Password != "" {
		request.SetBasicAuth(f.Source.Username, f.Source.Password)
	}
	if time.Since(f.Copy.At) > refreshWithin-f.Source.Interval() {
		return false
	}
	for name, value := range map[string]string{"If-None-Match": f.Copy.ETag, "If-Modified-Since": f.Copy.LastModified} {
		if value != "" {
			request.Header.Set(name, value)
			conditional = true
		}
	}
	return conditional
}

func describeFailure(err error) string {
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, egress.ErrPrivate):
		return egress.ErrPrivate.Error()
	case unknownHost:
		return "the server's name was not found"
	case badCertificate:
		return "the server's certificate is not valid"
	case errors.Is(err, context.DeadlineExceeded):
		return "the server took too long"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the download was cut short"
	}
	return "the server could not be reached, broke off, or redirected more than 5 times"
}
