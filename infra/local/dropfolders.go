package local

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"

	"lowtide/infra/local/services"
	"lowtide/shared/stores"
	"lowtide/shared/upload"
)

// makeDropFolders gives each retailer a folder to copy files into. S3 needs none, but cp does.
func makeDropFolders(ctx context.Context, folder *services.Folder, clients *stores.Stores) error {
	if folder == nil {
		return nil
	}
	shops, err := clients.Postgres.Retailers(ctx)
	for _, shop := range shops {
		if err := os.MkdirAll(filepath.Join(folder.Root, upload.Incoming, shop.ID), 0o755); err != nil {
			return err
		}
	}
	return err
}

// withDropFolders has a new retailer's folder there by the time that its registration is answered.
func withDropFolders(next http.Handler, folder *services.Folder, clients *stores.Stores) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if r.Method == http.MethodPost && (r.URL.Path == "/admin/retailers" || r.URL.Path == "/operator/retailers") {
			if err := makeDropFolders(r.Context(), folder, clients); err != nil {
				slog.Warn("cannot make a drop folder", "error", err)
			}
		}
	})
}
