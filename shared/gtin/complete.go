package gtin

// Complete adds the check digit to 7, 11, 12 or 13 digits, and returns the 14-digit form.
func Complete(digits string) string {
	for check := '0'; check <= '9'; check++ {
		if code, valid := Parse(digits + string(check)); valid {
			return code
		}
	}
	return ""
}
