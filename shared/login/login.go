// Package login is how a store's client learns, for each new connection, who it is and whom to trust.
package login

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
)

// Login is what one connection needs.
type Login struct {
	User, Password string
	// Roots replace the system's certificate authorities, unless they are nil.
	Roots *x509.CertPool
}

// Step fills in part of the login for a server's host:port.
type Step func(ctx context.Context, address string, login *Login) error

// Steps complete the login that a store's address gives. With none, it stands as it is.
type Steps []Step

// For returns the login for a new connection.
func (s Steps) For(ctx context.Context, address, user, password string) (Login, error) {
	login := Login{User: user, Password: password}
	for _, step := range s {
		if err := step(ctx, address, &login); err != nil {
			return Login{}, fmt.Errorf("log in to %s: %w", address, err)
		}
	}
	return login, nil
}

// Trusting returns a copy of a TLS configuration with the login's roots.
func (l Login) Trusting(config *tls.Config) *tls.Config {
	if config = config.Clone(); config != nil {
		config.RootCAs = cmp.Or(l.Roots, config.RootCAs)
	}
	return config
}
