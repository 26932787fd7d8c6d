// Package lowtide holds the one description of Lowtide's functions and triggers.
package lowtide

import _ "embed"

// Template is template.yaml. SAM deploys it, and `lowtide up` plays it.
//
//go:embed template.yaml
var Template []byte
