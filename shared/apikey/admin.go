package apikey

import "crypto/subtle"

// IsAdmin compares in constant time. It is false for everyone while no token is set.
func IsAdmin(given, adminToken string) bool {
	return adminToken != "" && subtle.ConstantTimeCompare(Hash(given), Hash(adminToken)) == 1
}
