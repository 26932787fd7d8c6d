package services

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// signedBy refuses requests that S3 would, which gofakes3 lets through: a presigned address must
// reach one key, for a while, and nothing else.
func signedBy(keys aws.Credentials, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isPreflight(r) || isSignedBy(keys, r) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/xml")
		w.WriteHeader(http.StatusForbidden)
		_, _ = w.Write([]byte(`<Error><Code>AccessDenied</Code><Message>The signature is missing, wrong or expired.</Message></Error>`))
	})
}

// isPreflight is a browser asking whether it may upload, which gofakes3 answers without touching a file.
func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Origin") != "" && r.Header.Get("Access-Control-Request-Method") != ""
}

var authorization = regexp.MustCompile(`Credential=([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)`)

// isSignedBy signs the request again, with the SDK's signer, and compares.
func isSignedBy(keys aws.Credentials, r *http.Request) bool {
	query := r.URL.Query()
	claim := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	presigned := claim == nil
	if presigned {
		claim = []string{"", query.Get("X-Amz-Credential"), query.Get("X-Amz-SignedHeaders"), query.Get("X-Amz-Signature")}
		query.Del("X-Amz-Signature")
	}
	scope := strings.Split(claim[1], "/")
	signedAt, err := time.Parse("20060102T150405Z", cmp.Or(query.Get("X-Amz-Date"), r.Header.Get("X-Amz-Date")))
	life, _ := time.ParseDuration(cmp.Or(query.Get("X-Amz-Expires"), "900") + "s")
	if err != nil || len(scope) != 5 || time.Since(signedAt) > life {
		return false
	}
	again := signedPart(r, strings.Split(claim[2], ";"))
	again.URL.RawQuery = query.Encode()
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
	var signed string
	if presigned {
		signed, _, err = signer.PresignHTTP(r.Context(), keys, again, "UNSIGNED-PAYLOAD", "s3", scope[2], signedAt)
	} else {
		err = signer.SignHTTP(r.Context(), keys, again, r.Header.Get("X-Amz-Content-Sha256"), "s3", scope[2], signedAt)
		signed = again.Header.Get("Authorization")
	}
	_, signature, _ := strings.Cut(signed, "Signature=")
	// An unsigned x-amz header could turn an upload into a copy of someone else's file.
	return err == nil && subtle.ConstantTimeCompare([]byte(signature), []byte(claim[3])) == 1 &&
		r.Header.Get("X-Amz-Copy-Source") == again.Header.Get("X-Amz-Copy-Source")
}

func signedPart(r *http.Request, headers []string) *http.Request {
	part := r.Clone(r.Context())
	part.Header, part.ContentLength = http.Header{}, 0
	for _, name := range headers {
		switch name {
		case "host":
		case "content-length":
			part.ContentLength = r.ContentLength
		default:
			part.Header[http.CanonicalHeaderKey(name)] = r.Header.Values(name)
		}
	}
	return part
}
