//go:build real

package lambda_test

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// A front stands before a real store and asks of its clients what AWS would: TLS, and a login of the
// right kind. It checks whom and what an IAM token is for, but not the signature.

// listen hands each connection to a front, and returns its host:port.
func listen(t *testing.T, front func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { defer conn.Close(); front(conn) }()
		}
	}()
	return listener.Addr().String()
}

func splice(client, server net.Conn) {
	defer server.Close()
	go func() { defer client.Close(); _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func isScopedTo(credential, service string) bool {
	return strings.HasPrefix(credential, "test/") && strings.HasSuffix(credential, "/us-east-1/"+service+"/aws4_request")
}

func isRDSToken(address, user, password string) bool {
	host, rawQuery, _ := strings.Cut(password, "?")
	query, _ := url.ParseQuery(rawQuery)
	return strings.TrimSuffix(host, "/") == address && query.Get("DBUser") == user && isScopedTo(query.Get("X-Amz-Credential"), "rds-db")
}

func postgresFront(c certificate, upstream string, admits func(address, user, password string) bool) func(net.Conn) {
	return func(plain net.Conn) {
		opening, _ := pgproto3.NewBackend(plain, plain).ReceiveStartupMessage()
		if _, secure := opening.(*pgproto3.SSLRequest); !secure {
			return
		}
		_, _ = plain.Write([]byte("S"))
		conn := tls.Server(plain, c.config)
		client := pgproto3.NewBackend(conn, conn)
		opening, _ = client.ReceiveStartupMessage()
		startup, started := opening.(*pgproto3.StartupMessage)
		if !started {
			return
		}
		client.Send(&pgproto3.AuthenticationCleartextPassword{})
		_ = client.Flush()
		reply, _ := client.Receive()
		if given, sent := reply.(*pgproto3.PasswordMessage); !sent || !admits(plain.LocalAddr().String(), startup.Parameters["user"], given.Password) {
			return
		}
		session, err := pgconn.Connect(context.Background(), upstream)
		if err != nil || session.SyncConn(context.Background()) != nil {
			return
		}
		server, _ := session.Hijack()
		client.Send(&pgproto3.AuthenticationOk{})
		for name, value := range server.ParameterStatuses {
			client.Send(&pgproto3.ParameterStatus{Name: name, Value: value})
		}
		client.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
		_ = client.Flush()
		splice(conn, server.Conn)
	}
}

func kafkaFront(c certificate, upstream string) func(net.Conn) {
	return func(plain net.Conn) {
		server, err := net.Dial("tcp", upstream)
		if err != nil {
			return
		}
		defer server.Close()
		if client := tls.Server(plain, c.config); signsIn(client, server) {
			splice(client, server)
		}
	}
}

// signsIn plays MSK's part of AWS_MSK_IAM. Only the question about versions may come before it.
func signsIn(client, server net.Conn) bool {
	for frame := readFrame(client); len(frame) >= 10; frame = readFrame(client) {
		request := kmsg.RequestForKey(int16(binary.BigEndian.Uint16(frame)))
		request.SetVersion(int16(binary.BigEndian.Uint16(frame[2:])))
		header, body := frame[4:8:8], frame[10+binary.BigEndian.Uint16(frame[8:]):]
		if request.IsFlexible() {
			header, body = append(header, 0), body[1:]
		}
		_ = request.ReadFrom(body)
		switch request := request.(type) {
		case *kmsg.ApiVersionsRequest:
			writeFrame(server, frame)
			writeFrame(client, readFrame(server))
		case *kmsg.SASLHandshakeRequest:
			if request.Mechanism != "AWS_MSK_IAM" {
				return false
			}
			writeFrame(client, request.ResponseKind().AppendTo(header))
		case *kmsg.SASLAuthenticateRequest:
			var claim map[string]string
			_ = json.Unmarshal(request.SASLAuthBytes, &claim)
			welcome := kmsg.SASLAuthenticateResponse{Version: request.Version, SASLAuthBytes: []byte(`{"version":"2020_10_22","request-id":"1"}`)}
			writeFrame(client, welcome.AppendTo(header))
			return claim["action"] == "kafka-cluster:Connect" && claim["host"] == "127.0.0.1" && isScopedTo(claim["x-amz-credential"], "kafka-cluster")
		default:
			return false
		}
	}
	return false
}

// readFrame returns nothing once the connection has ended.
func readFrame(from io.Reader) []byte {
	var size uint32
	_ = binary.Read(from, binary.BigEndian, &size)
	frame, _ := io.ReadAll(io.LimitReader(from, int64(size)))
	return frame
}

func writeFrame(to io.Writer, frame []byte) {
	_, _ = to.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame...))
}

func clickHouseFront(t *testing.T, upstream string, password func() string) http.HandlerFunc {
	target, err := url.Parse(upstream)
	require.NoError(t, err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Header.Del("X-ClickHouse-User")
		r.Out.Header.Del("X-ClickHouse-Key")
		own, _ := target.User.Password()
		r.Out.SetBasicAuth(target.User.Username(), own)
	}}
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-ClickHouse-User") != "lowtide" || r.Header.Get("X-ClickHouse-Key") != password() {
			http.Error(w, "Code: 516. DB::Exception: Authentication failed", http.StatusForbidden)
			return
		}
		proxy.ServeHTTP(w, r)
	}
}
