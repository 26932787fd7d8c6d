//go:build real

package lambda_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"lowtide/infra/local/apachekafka"
	"lowtide/infra/local/child"
	"lowtide/infra/local/services"
	"lowtide/shared/config"
	"lowtide/shared/stores"
	"lowtide/tests/rig"
)

// account stands in for AWS: moto for its APIs, and real stores behind fronts.
type account struct {
	// Stores are the test's own clients, which go round the fronts.
	*stores.Stores
	sql  *pgxpool.Pool
	moto string
	// values are those of the template's settings, by name. everywhere are given to every function besides.
	values     map[string]string
	everywhere []string
	// directPostgres is POSTGRES_URL for a function that has a password.
	directPostgres     string
	clickHousePassword atomic.Value
	functions          map[string]*function
	folder             string
}

const adminToken = "the-admin-token"

func newAccount(t *testing.T) *account {
	a := &account{functions: map[string]*function{}, folder: t.TempDir()}
	t.Cleanup(a.stopFunctions)
	// Only public is among the system's authorities, so a function must be told of private.
	public, private := newCertificate(t, "public"), newCertificate(t, "private")
	a.moto = startMoto(t)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, config.Prefix) {
			t.Setenv(name, "")
		}
	}
	a.everywhere = []string{
		"AWS_ENDPOINT_URL=" + a.moto, "AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1",
		"SSL_CERT_FILE=" + public.files.CertificateFile, "LOWTIDE_S3_ENDPOINT=" + a.moto, "LOWTIDE_ALLOW_NETWORKS=127.0.0.1/32",
		"LOWTIDE_ALERT_WINDOW=1s", "LOWTIDE_RATES_URL=off",
	}
	for _, pair := range a.everywhere {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	broker, msk := startMSK(t, public)
	cache := startElastiCache(t, public)
	a.startDatabases(t, broker, cache)

	a.values = map[string]string{
		"DEPLOYMENT": "lowtide-test", "BUCKET": a.Settings.Bucket, "SECRETS_PREFIX": a.Settings.SecretsPrefix,
		"KAFKA_BROKERS": msk, "KAFKA_CLUSTER_ARN": cluster, "REDIS_URL": cache, "REDIS_IAM_CACHE": "lowtide",
		"ADMIN_TOKEN_ARN": a.secret(t, "admin", adminToken), "SIGNING_SECRET_ARN": a.secret(t, "signing", rand.Text()),
		"UPLOAD_ROLE_ARN": "arn:aws:iam::123456789012:role/upload",
		"PUBLIC_URL":      "https://prices.example", "MAIL_FROM": "alerts@prices.example", "SES_REGION": "us-east-1",
	}
	maps.Copy(a.values, a.frontDatabases(t, public, private))
	return a
}

func startMoto(t *testing.T) string {
	address, err := child.FreeAddress()
	require.NoError(t, err)
	host, port, _ := net.SplitHostPort(address)
	command := exec.Command(filepath.Join(built, "moto_server"), "--host", host, "--port", port)
	command.Env = rig.Environment()
	moto, err := child.Start(t.Context(), command, filepath.Join(t.TempDir(), "log"), child.Listening(address))
	require.NoError(t, err)
	t.Cleanup(func() { moto.Stop(os.Kill) })
	return "http://" + address
}

func startMSK(t *testing.T, c certificate) (plain, fronted string) {
	broker, err := apachekafka.New(t.Context(), t.TempDir())
	require.NoError(t, err)
	broker.Front = listen(t, kafkaFront(c, broker.BehindFront))
	require.NoError(t, broker.Start(t.Context()))
	t.Cleanup(func() { broker.Stop(os.Kill) })
	return broker.Address, broker.Front
}

// startElastiCache takes any token from the user lowtide.
func startElastiCache(t *testing.T, c certificate) string {
	nodes, err := rig.StartRedisCluster(t.TempDir(), &c.files, "--user", "lowtide", "on", "nopass", "~*", "+@all", "--user", "default", "on", "nopass", "+@all")
	require.NoError(t, err)
	t.Cleanup(nodes.Stop)
	return "rediss://lowtide@" + nodes.Addresses[0]
}

// startDatabases leaves them without a schema, as the foundation does.
func (a *account) startDatabases(t *testing.T, broker, cache string) {
	self, err := os.Executable()
	require.NoError(t, err)
	for _, name := range []string{"lowtide-clickhouse", "libchdb.so"} {
		err := os.Symlink(filepath.Join(rig.Root, "bin", name), filepath.Join(filepath.Dir(self), name))
		require.True(t, err == nil || errors.Is(err, os.ErrExist), err)
	}
	settings, err := config.Load()
	require.NoError(t, err)
	settings.KafkaBrokers, settings.RedisURL, settings.RedisCluster, settings.RedisIAMCache = []string{broker}, cache, true, "lowtide"
	running, err := services.Start(t.Context(), t.TempDir(), settings)
	require.NoError(t, err)
	t.Cleanup(running.Stop)
	a.Stores, err = stores.Open(t.Context(), running.Settings)
	require.NoError(t, err)
	t.Cleanup(a.Close)
	a.sql, err = pgxpool.New(t.Context(), a.Settings.PostgresURL)
	require.NoError(t, err)
	t.Cleanup(a.sql.Close)
	require.NoError(t, errors.Join(running.CreateTopics(t.Context()), a.Bucket.Create(t.Context())))
}

func (a *account) frontDatabases(t *testing.T, public, private certificate) map[string]string {
	const address = "postgres://lowtide@%s/postgres?sslmode=verify-full&pool_max_conns=2"
	password := rand.Text()
	a.directPostgres = fmt.Sprintf(address, listen(t, postgresFront(private, a.Settings.PostgresURL, func(_, _, given string) bool { return given == password })))
	a.clickHousePassword.Store(password)
	return map[string]string{
		"POSTGRES_URL":         fmt.Sprintf(address, listen(t, postgresFront(public, a.Settings.PostgresURL, isRDSToken))),
		"POSTGRES_LOGIN_ARN":   a.secret(t, "postgres", loginSecret(password)),
		"BROWSER_LOGIN_ARN":    a.secret(t, "browser", `{"username": "lowtide_browser", "password": "its own"}`),
		"POSTGRES_CA_URL":      public.serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(private.pem) }),
		"CLICKHOUSE_URL":       private.serve(t, clickHouseFront(t, a.Settings.ClickHouseURL, func() string { return a.clickHousePassword.Load().(string) })) + "/default",
		"CLICKHOUSE_LOGIN_ARN": a.secret(t, "clickhouse", loginSecret(password)),
		"CLICKHOUSE_CA_ARN":    a.secret(t, "clickhouse-ca", string(private.pem)),
	}
}

func loginSecret(password string) string {
	return fmt.Sprintf(`{"username": "lowtide", "password": %q, "port": 5432}`, password)
}

// secret returns a new secret's ARN.
func (a *account) secret(t *testing.T, name, value string) string {
	created, err := secretsmanager.NewFromConfig(a.Account).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: &name, SecretString: &value})
	require.NoError(t, err)
	return *created.ARN
}
