package apachekafka

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

//go:embed pom.xml
var pom []byte

// classPath has Maven fetch the broker's jars, once for all checkouts.
func classPath(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "lowtide", fmt.Sprintf("kafka-%.4x", sha256.Sum256(pom)))
	jars, partial := filepath.Join(folder, "jars"), filepath.Join(folder, "partial")
	lock := flock.New(filepath.Join(folder, "lock"))
	if err := errors.Join(os.MkdirAll(folder, 0o755), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(jars, "*")
	if _, err := os.Stat(jars); err == nil {
		return path, nil
	}
	if err := os.WriteFile(filepath.Join(folder, "pom.xml"), pom, 0o644); err != nil {
		return "", err
	}
	maven := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "--file", folder,
		"dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory="+partial)
	if output, err := maven.CombinedOutput(); err != nil {
		return "", fmt.Errorf("fetch Apache Kafka, which needs Maven and Java 17 or later: %w\n%s", err, output)
	}
	return path, os.Rename(partial, jars)
}
