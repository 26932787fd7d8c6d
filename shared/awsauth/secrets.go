package awsauth

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lowtide/shared/login"
)

// Secrets reads a deployment's own secrets from Secrets Manager.
type Secrets struct{ Client *secretsmanager.Client }

// Text returns a secret's present value.
func (s Secrets) Text(ctx context.Context, arn string) (string, error) {
	output, err := s.Client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
	if err != nil {
		return "", fmt.Errorf("read the secret %s: %w", arn, err)
	}
	return strings.TrimSpace(aws.ToString(output.SecretString)), nil
}

// Password logs in with a secret in the shape that RDS rotates.
func (s Secrets) Password(arn string) login.Step {
	read := remembered(time.Second, func(ctx context.Context) (string, error) { return s.Text(ctx, arn) })
	return func(ctx context.Context, _ string, l *login.Login) error {
		text, err := read(ctx)
		if err != nil {
			return err
		}
		var secret struct{ Username, Password string }
		// The parser's complaint could quote the secret.
		if json.Unmarshal([]byte(text), &secret) != nil || secret.Username == "" {
			return fmt.Errorf("the secret %s is not JSON with a username and a password", arn)
		}
		l.User, l.Password = secret.Username, secret.Password
		return nil
	}
}

// Roots trusts the PEM certificates in a secret.
func (s Secrets) Roots(arn string) login.Step {
	return roots(arn, remembered(10*time.Second, func(ctx context.Context) (string, error) { return s.Text(ctx, arn) }))
}

// PublishedRoots trusts the PEM certificates at an address, such as RDS's own authorities.
func PublishedRoots(url string) login.Step {
	return roots(url, remembered(time.Hour, func(ctx context.Context) (string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return "", err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return "", fmt.Errorf("%s answered %s", url, response.Status)
		}
		text, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
		return string(text), err
	}))
}

func roots(origin string, read reader) login.Step {
	return func(ctx context.Context, _ string, l *login.Login) error {
		text, err := read(ctx)
		if l.Roots = x509.NewCertPool(); err == nil && !l.Roots.AppendCertsFromPEM([]byte(text)) {
			err = fmt.Errorf("%s holds no PEM certificate", origin)
		}
		return err
	}
}

type reader func(context.Context) (string, error)

// remembered keeps a burst of new connections from becoming a burst of reads.
func remembered(life time.Duration, read reader) reader {
	var mutex sync.Mutex
	var text string
	var until time.Time
	return func(ctx context.Context) (_ string, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Now().After(until) {
			ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
			defer cancel()
			if text, err = read(ctx); err == nil {
				until = time.Now().Add(life)
			}
		}
		return text, err
	}
}
