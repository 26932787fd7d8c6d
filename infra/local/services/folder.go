package services

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"lowtide/shared/upload"
)

// Folder is where the embedded S3 keeps its bucket. A file copied in is an object like any other.
type Folder struct {
	Root string
	// Stirred has a value after a file has come through the S3 protocol.
	Stirred chan struct{}
	put     sync.Map
}

// settleTime is how long a file must have stayed the same, for writers that close it between parts.
const settleTime = time.Second

// unfinished matches the names that programs give a file while they write or hold it.
var unfinished = regexp.MustCompile(`(?i)^\.|^~\$|\.(tmp|part|partial|filepart|crdownload|swp)$|~$`)

// List returns the whole files under a prefix. They lack ETags, which cost a read of each file.
func (f *Folder) List(_ context.Context, prefix string) ([]upload.Object, error) {
	var objects []upload.Object
	err := filepath.WalkDir(filepath.Join(f.Root, prefix), func(path string, entry fs.DirEntry, _ error) error {
		var stat unix.Stat_t
		// A file can be renamed or removed during the walk.
		if present := entry != nil && unix.Stat(path, &stat) == nil; !present || !entry.Type().IsRegular() || unfinished.MatchString(entry.Name()) {
			return nil
		}
		// The time of the last change of any kind, unlike that of the content, is not copied with a file.
		changed := time.Unix(stat.Ctim.Unix())
		key := filepath.ToSlash(path[len(f.Root)+1:])
		if f.wasPut(key, changed) || time.Since(changed) >= settleTime {
			objects = append(objects, upload.Object{Key: key, At: changed, Sequencer: fmt.Sprintf("%016X", changed.UnixNano())})
		}
		return nil
	})
	return objects, err
}

// IsWhole reports whether no program still has a listed file open for writing.
func (f *Folder) IsWhole(key string) bool { return !isBeingWritten(filepath.Join(f.Root, key)) }

// notePuts lets a file that came through the S3 protocol, and so all at once, skip the wait.
func (f *Folder) notePuts(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if _, key, _ := strings.Cut(r.URL.Path[1:], "/"); r.Method == http.MethodPut {
			f.put.Store(key, time.Now())
			time.AfterFunc(settleTime, func() { f.put.Delete(key) })
			select {
			case f.Stirred <- struct{}{}:
			default:
			}
		}
	})
}

func (f *Folder) wasPut(key string, changed time.Time) bool {
	at, found := f.put.Load(key)
	return found && !changed.After(at.(time.Time))
}
