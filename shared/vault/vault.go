// Package vault keeps the credentials of sources and feeds out of the database: in Secrets Manager, or in a folder.
package vault

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"
)

// Vault holds secrets by name. One that was never put is empty.
type Vault interface {
	Get(ctx context.Context, name string) (map[string]string, error)
	Put(ctx context.Context, name string, secret map[string]string) error
	Delete(ctx context.Context, name string) error
}

// Folder keeps each secret in a file that only its owner can read.
type Folder string

// Get implements Vault.
func (f Folder) Get(_ context.Context, name string) (map[string]string, error) {
	text, err := os.ReadFile(filepath.Join(string(f), name+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return decode(text, err)
}

// Put implements Vault.
func (f Folder) Put(_ context.Context, name string, secret map[string]string) error {
	path := filepath.Join(string(f), name+".json")
	text, err := json.Marshal(secret)
	draft := path + "." + rand.Text()
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(draft, text, 0o600)); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Delete implements Vault.
func (f Folder) Delete(_ context.Context, name string) error {
	return os.RemoveAll(filepath.Join(string(f), name+".json"))
}

// SecretsManager keeps each secret as JSON under a prefix, where it can also be rotated.
type SecretsManager struct {
	Client *secretsmanager.Client
	Prefix string
}

// Get implements Vault.
func (m SecretsManager) Get(ctx context.Context, name string) (map[string]string, error) {
	output, err := m.Client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: new(m.Prefix + name)})
	if isMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the secret %s: %w", m.Prefix+name, err)
	}
	return decode([]byte(aws.ToString(output.SecretString)), nil)
}

// Put implements Vault.
func (m SecretsManager) Put(ctx context.Context, name string, secret map[string]string) error {
	text, err := json.Marshal(secret)
	if err != nil {
		return err
	}
	id, value := new(m.Prefix+name), new(string(text))
	if _, err = m.Client.PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: id, SecretString: value}); isMissing(err) {
		_, err = m.Client.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: id, SecretString: value})
	}
	return err
}

// Delete implements Vault. It waives the recovery period, during which the name could not be used again.
func (m SecretsManager) Delete(ctx context.Context, name string) error {
	_, err := m.Client.DeleteSecret(ctx, &secretsmanager.DeleteSecretInput{SecretId: new(m.Prefix + name), ForceDeleteWithoutRecovery: new(true)})
	if isMissing(err) {
		return nil
	}
	return err
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*types.ResourceNotFoundException](err)
	return missing
}

// decode does not pass on the parser's complaint, which could quote the secret.
func decode(text []byte, err error) (secret map[string]string, _ error) {
	if err == nil && json.Unmarshal(text, &secret) != nil {
		err = errors.New("the stored credentials are not a JSON object of strings")
	}
	return secret, err
}
