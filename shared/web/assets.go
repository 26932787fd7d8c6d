package web

import (
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

//go:embed assets
var assetFiles embed.FS

type asset struct {
	content []byte
	version string
}

// assets are the files of assets/. A folder there is served as one file, since each request can
// cost a function's start.
var assets = sync.OnceValue(func() map[string]asset {
	all := map[string]asset{}
	_ = fs.WalkDir(assetFiles, "assets", func(file string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			name := strings.Split(file, "/")[1]
			part, _ := assetFiles.ReadFile(file)
			content := append(all[name].content, part...)
			all[name] = asset{content, strconv.FormatUint(xxhash.Sum64(content), 36)}
		}
		return nil
	})
	return all
})

// Asset is an address that changes whenever the asset does.
func (v *visit) Asset(name string) string {
	return v.Root + "assets/" + name + "?v=" + assets()[name].version
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	found, known := assets()[r.PathValue("name")]
	if protect(w.Header()); !known {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "public, max-age=3600")
	if r.URL.Query().Get("v") == found.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
	_, _ = w.Write(found.content)
}

func serveRobots(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write([]byte("User-agent: *\nDisallow: /search\nDisallow: /alerts\nDisallow: /live\nDisallow: /events\n"))
}
