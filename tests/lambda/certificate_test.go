//go:build real

package lambda_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lowtide/tests/rig"
)

// certificate is self-signed, for 127.0.0.1.
type certificate struct {
	files  rig.RedisTLS
	pem    []byte
	config *tls.Config
}

func newCertificate(t *testing.T, name string) certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	c := certificate{
		files:  rig.RedisTLS{CertificateFile: filepath.Join(t.TempDir(), "certificate.pem"), KeyFile: filepath.Join(t.TempDir(), "key.pem")},
		pem:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		config: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{signed}, PrivateKey: key}}},
	}
	require.NoError(t, os.WriteFile(c.files.CertificateFile, c.pem, 0o600))
	require.NoError(t, os.WriteFile(c.files.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return c
}

// serve returns the address of an HTTPS server with this certificate.
func (c certificate) serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = c.config
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

// serve returns the address of a plain HTTP server.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}
