package vault_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lowtide/shared/vault"
)

func fakeSecretsManager(t *testing.T) vault.Vault {
	secrets := map[string]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in struct{ Name, SecretID, SecretString string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&in))
		name, action := in.Name+in.SecretID, r.Header.Get("X-Amz-Target")
		assert.Equal(t, "lowtide/sources/acme", name)
		if _, exists := secrets[name]; !exists && action != "secretsmanager.CreateSecret" {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = w.Write([]byte(`{"__type": "ResourceNotFoundException"}`))
			return
		}
		if action == "secretsmanager.DeleteSecret" {
			delete(secrets, name)
		} else if action != "secretsmanager.GetSecretValue" {
			secrets[name] = in.SecretString
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"SecretString": secrets[name]})
	}))
	t.Cleanup(server.Close)
	return vault.SecretsManager{Prefix: "lowtide/sources/", Client: secretsmanager.New(secretsmanager.Options{
		Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	})}
}

func TestASecretIsCreatedReplacedAndDeleted(t *testing.T) {
	for _, store := range []vault.Vault{vault.Folder(t.TempDir()), fakeSecretsManager(t)} {
		missing, err := store.Get(t.Context(), "acme")
		require.NoError(t, err)
		assert.Empty(t, missing)
		for _, token := range []string{"first", "second"} {
			require.NoError(t, store.Put(t.Context(), "acme", map[string]string{"token": token}))
			kept, err := store.Get(t.Context(), "acme")
			require.NoError(t, err)
			assert.Equal(t, token, kept["token"])
		}
		for range 2 {
			require.NoError(t, store.Delete(t.Context(), "acme"))
		}
		missing, err = store.Get(t.Context(), "acme")
		require.NoError(t, err)
		assert.Empty(t, missing)
	}
}
