package awsauth_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/awsauth"
	"lowtide/shared/login"
)

// The signature is the one that botocore makes of the same request, at the start of the year 2000.
const botocoreSignature = "bd681423a9af1c8028bcf250f1ed8337d1c821cc8fdd138e931232327913a00b"

var keys = credentials.NewStaticCredentialsProvider("test", "secret", "session")

func accountAt(t *testing.T, handler http.HandlerFunc) aws.Config {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return aws.Config{Region: "eu-west-1", Credentials: keys, BaseEndpoint: &server.URL}
}

func TestAnElastiCacheTokenIsSignedAsBotocoreSignsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		steps := login.Steps{awsauth.ElastiCacheToken(aws.Config{Region: "eu-west-1", Credentials: keys}, "Lowtide-Prod")}
		as, err := steps.For(t.Context(), "cache.example:6379", "functions", "")
		require.NoError(t, err)
		name, rawQuery, _ := strings.Cut(as.Password, "?")
		query, err := url.ParseQuery(rawQuery)
		require.NoError(t, err)
		assert.Equal(t, "lowtide-prod/", name)
		assert.Equal(t, botocoreSignature, query.Get("X-Amz-Signature"))
	})
}

func TestASecretOfTheWrongShapeIsRefusedWithoutBeingQuoted(t *testing.T) {
	secrets := awsauth.Secrets{Client: secretsmanager.NewFromConfig(accountAt(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"SecretString": "hunter2"}`)
	}))}
	for complaint, step := range map[string]login.Step{"username and a password": secrets.Password("arn"), "no PEM certificate": secrets.Roots("arn")} {
		_, err := login.Steps{step}.For(t.Context(), "db.example:5432", "", "")
		require.ErrorContains(t, err, complaint)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

type statement struct {
	Effect, Resource string
	Action           []string
	Condition        struct{ StringLike map[string]string }
}

func like(pattern, text string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

func TestLentCredentialsReachOneRetailersFilesAlone(t *testing.T) {
	var policy struct{ Statement []statement }
	role := awsauth.UploadRole{ARN: "arn:aws-cn:iam::123456789012:role/upload", Bucket: "feeds", Account: accountAt(t, func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, json.Unmarshal([]byte(r.FormValue("Policy")), &policy))
		fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>id</AccessKeyId><SecretAccessKey>key</SecretAccessKey>
			<SessionToken>token</SessionToken><Expiration>2027-01-01T01:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	})}
	lent, err := role.Lend(t.Context(), "acme")
	require.NoError(t, err)
	printed, err := json.Marshal(lent)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Version": 1, "AccessKeyId": "id", "SecretAccessKey": "key", "SessionToken": "token", "Expiration": "2027-01-01T01:00:00Z"}`, string(printed))

	for request, allowed := range map[string]bool{
		"PutObject incoming/acme/feed.csv": true, "GetObject reports/acme/feed.csv.json": true, "ListBucket reports/acme/": true,
		"PutObject incoming/acme-outlet/feed.csv": false, "PutObject reports/acme/feed.csv.json": false, "PutObject incoming/_errands/fetch-1": false,
		"GetObject reports/acme-outlet/feed.csv.json": false, "GetObject incoming/acme/feed.csv": false, "DeleteObject incoming/acme/feed.csv": false,
		"ListBucket reports/acme": false, "ListBucket ": false,
	} {
		action, key, _ := strings.Cut(request, " ")
		resource := "arn:aws-cn:s3:::feeds"
		if action != "ListBucket" {
			resource += "/" + key
		}
		assert.Equal(t, allowed, slices.ContainsFunc(policy.Statement, func(s statement) bool {
			prefix, limited := s.Condition.StringLike["s3:prefix"]
			return s.Effect == "Allow" && like(s.Resource, resource) && (!limited || like(prefix, key)) &&
				slices.ContainsFunc(s.Action, func(pattern string) bool { return like(pattern, "s3:"+action) })
		}), request)
	}
}
