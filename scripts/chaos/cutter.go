package main

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"time"
)

// cutter is a proxy for PostgreSQL that ends a connection in the middle of a commit, when told to.
type cutter struct {
	url    *url.URL
	server string
	// cuts has, for each commit to cut, whether the server still gets it.
	cuts chan bool
}

func newCutter(postgresURL string) (*cutter, error) {
	parsed, err := url.Parse(postgresURL)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &cutter{url: parsed, server: parsed.Host, cuts: make(chan bool)}
	c.url.Host = listener.Addr().String()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go c.serve(conn)
		}
	}()
	return c, nil
}

func (c *cutter) serve(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", c.server)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	for sent := make([]byte, 64<<10); err == nil; {
		var size int
		size, err = client.Read(sent)
		if cut, delivered := c.decide(sent[:size]); cut {
			if _ = client.Close(); delivered {
				_, _ = server.Write(sent[:size])
				time.Sleep(time.Second)
			}
			return
		}
		if err == nil {
			_, err = server.Write(sent[:size])
		}
	}
}

func (c *cutter) decide(sent []byte) (cut, delivered bool) {
	if !bytes.HasSuffix(sent, []byte("commit\x00")) {
		return false, false
	}
	select {
	case delivered = <-c.cuts:
		return true, delivered
	default:
		return false, false
	}
}
