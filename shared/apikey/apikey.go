// Package apikey makes and recognises the keys of retailers and of apps that read.
package apikey

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"sync"
	"time"
)

// Key is what is known of a key. Its secret is not: only a hash of that is kept.
type Key struct {
	ID        int64      `json:"id,string"`
	Retailer  string     `json:"retailer,omitempty" doc:"Whose feeds it may send. A key without one only reads"`
	Name      string     `json:"name,omitempty"`
	RateLimit int        `json:"rate_limit,omitempty" doc:"Requests a minute, if not the deployment's"`
	Hint      string     `json:"hint" doc:"How the key starts"`
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at"`
}

const prefix = "lt_"

// NewSecret returns a key's text, and the start of it by which people tell keys apart.
func NewSecret() (secret, hint string) {
	secret = prefix + rand.Text() + rand.Text()[:6]
	return secret, secret[:len(prefix)+6]
}

// IsSecret reports whether text has the form of a key.
func IsSecret(text string) bool {
	return strings.HasPrefix(text, prefix) && len(text) == len(prefix)+32
}

// Hash is what is stored. A secret is random, so a slow hash would add nothing.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Store keeps keys.
type Store interface {
	// LiveKey returns the zero Key for a hash that is unknown or revoked.
	LiveKey(ctx context.Context, hash []byte) (Key, error)
}

// Ring remembers the keys that it has found. Its zero value is ready.
type Ring struct{ found sync.Map }

type finding struct {
	key Key
	at  time.Time
}

// Find returns a secret's key as it stood at most maxAge ago, or the zero Key if it has none.
func (r *Ring) Find(ctx context.Context, store Store, secret string, maxAge time.Duration) (Key, error) {
	if !IsSecret(secret) {
		return Key{}, nil
	}
	hash, now := Hash(secret), time.Now()
	if known, is := r.found.Load(string(hash)); is && now.Sub(known.(finding).at) < maxAge {
		return known.(finding).key, nil
	}
	key, err := store.LiveKey(ctx, hash)
	if key.ID == 0 {
		r.found.Delete(string(hash))
	} else {
		r.found.Store(string(hash), finding{key, now})
	}
	return key, err
}
