package api

import (
	"context"
	"strconv"

	"lowtide/shared/apikey"
	"lowtide/shared/awsauth"
	"lowtide/shared/problem"
)

// NewKey asks for a retailer's key, or with a name alone for one that only reads.
type NewKey struct {
	Retailer  string `json:"retailer,omitempty" pattern:"^[A-Za-z0-9._-]*$"`
	Name      string `json:"name,omitempty" maxLength:"100" pattern:"^[^\\x00]*$"`
	RateLimit int    `json:"rate_limit,omitempty" minimum:"0" maximum:"100000000" doc:"Requests a minute; by default the deployment's"`
}

// IssuedKey is the one answer that holds a key's secret.
type IssuedKey struct {
	apikey.Key
	Secret string `json:"key"`
}

// Revocation names keys. It is a body, so that a secret stays out of access logs.
type Revocation struct {
	Key      string `json:"key,omitempty" doc:"The key itself, or its ID"`
	Retailer string `json:"retailer,omitempty" pattern:"^[A-Za-z0-9._-]*$" doc:"Alone, it means all of the retailer's keys"`
}

type keysInput struct {
	Retailer string `query:"retailer" pattern:"^[A-Za-z0-9._-]*$"`
}

type s3CredentialsReply struct {
	CacheControl string `header:"Cache-Control"`
	Body         awsauth.S3Credentials
}

func (s *server) keyRoutes() {
	route(s.admin, "POST /keys", "Add a key", s.addKey, created)
	route(s.admin, "GET /keys", "List keys", func(ctx context.Context, in *keysInput) (*reply[List[apikey.Key]], error) {
		return list(s.Postgres.Keys(ctx, in.Retailer))
	})
	route(s.admin, "POST /keys/revoke", "Revoke keys", s.revokeKeys)
	route(s.shop, "POST /{retailer}/s3-credentials", "Get S3 credentials", s.lendS3Credentials)
}

func (s *server) addKey(ctx context.Context, in *struct{ Body NewKey }) (*reply[IssuedKey], error) {
	key, secret, err := s.IssueKey(ctx, apikey.Key{Retailer: in.Body.Retailer, Name: in.Body.Name, RateLimit: in.Body.RateLimit})
	return ok(IssuedKey{Key: key, Secret: secret}, err)
}

func (s *server) revokeKeys(ctx context.Context, in *struct{ Body Revocation }) (*reply[List[apikey.Key]], error) {
	if in.Body == (Revocation{}) {
		return nil, problem.Invalid.Errorf("say what to revoke: a key, its ID or a retailer")
	}
	var hash []byte
	id, _ := strconv.ParseInt(in.Body.Key, 10, 64)
	if id == 0 && in.Body.Key != "" {
		hash = apikey.Hash(in.Body.Key)
	}
	keys, err := s.Postgres.RevokeKeys(ctx, id, hash, in.Body.Retailer)
	if err == nil && len(keys) == 0 {
		err = problem.NotFound.Errorf("there is no such key; `lowtide key list` shows them")
	}
	return list(keys, err)
}

func (s *server) lendS3Credentials(ctx context.Context, in *OfRetailer) (*s3CredentialsReply, error) {
	shop, err := s.Postgres.Retailer(ctx, in.Retailer)
	if err != nil {
		return nil, err
	}
	if s.Settings.UploadRoleARN == "" {
		return nil, problem.Conflict.Errorf("only a deployment on AWS has S3 credentials to lend; here, upload with `lowtide feed push` and the retailer's key")
	}
	lent, err := s.UploadRole().Lend(ctx, shop.ID)
	return &s3CredentialsReply{CacheControl: "no-store", Body: lent}, err
}
