package main

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	chproto "github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/ClickHouse/clickhouse-go/v2/lib/proto"
	chdb "github.com/chdb-io/chdb-go/chdb-purego"
)

type front struct {
	idle     chan chdb.ChdbConn
	password string
	spool    string
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, password, _ := r.BasicAuth(); subtle.ConstantTimeCompare([]byte(password), []byte(f.password)) != 1 {
		http.Error(w, "wrong password", http.StatusUnauthorized)
		return
	}
	var answer []byte
	var err error
	if parameters := r.URL.Query(); parameters.Has("query") {
		err = f.insert(parameters, r.Body)
	} else {
		answer, err = f.query(parameters, r.Body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = w.Write(answer)
}

// insert goes through a file, the only way to hand chDB binary data.
func (f *front) insert(parameters url.Values, body io.Reader) error {
	statement, format, isInsert := strings.Cut(parameters.Get("query"), " FORMAT ")
	if !isInsert {
		return errors.New("send the statement as the body, unless it is an INSERT … FORMAT")
	}
	file, err := os.CreateTemp(f.spool, "insert-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, body)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = f.run(fmt.Sprintf("%s FROM INFILE %s SETTINGS %s FORMAT %s", statement, quoted(file.Name()), settings(parameters), format), "Native")
	return err
}

// settings passes on the request's, except that the engine has no queue to make an insert wait in.
func settings(parameters url.Values) string {
	pairs := []string{"async_insert = 0"}
	for name := range parameters {
		switch name {
		case "query", "query_id", "database", "default_format", "client_protocol_version", "async_insert":
		default:
			pairs = append(pairs, name+" = "+quoted(parameters.Get(name)))
		}
	}
	return strings.Join(pairs, ", ")
}

func quoted(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

func (f *front) query(parameters url.Values, body io.Reader) ([]byte, error) {
	statement, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	revision, _ := strconv.ParseUint(parameters.Get("client_protocol_version"), 10, 64)
	if revision == 0 {
		return f.run(string(statement), "TabSeparated")
	}
	native, err := f.run(string(statement), "Native")
	if err != nil {
		return nil, err
	}
	return atRevision(native, revision)
}

// atRevision rewrites blocks from the file format, which chDB gives, to the client's wire format.
func atRevision(native []byte, revision uint64) ([]byte, error) {
	reader := chproto.NewReader(bytes.NewReader(native))
	var wire chproto.Buffer
	for {
		block := proto.Block{ServerContext: &column.ServerContext{Timezone: time.UTC}}
		if err := block.Decode(reader, 0); errors.Is(err, io.EOF) {
			return wire.Buf, nil
		} else if err != nil {
			return nil, err
		}
		if err := block.Encode(&wire, revision); err != nil {
			return nil, err
		}
	}
}

func (f *front) run(statement, format string) ([]byte, error) {
	session := <-f.idle
	defer func() { f.idle <- session }()
	result, err := session.Query(statement, format)
	if err != nil {
		return nil, err
	}
	defer result.Free()
	return bytes.Clone(result.Buf()), result.Error()
}
