package alerts_test

import (
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emersion/go-smtp"

	"lowtide/shared/alert"
)

// letter is a mail as its reader sees it.
type letter struct {
	mail.Header
	subject, text string
}

func readLetter(raw io.Reader) (letter, error) {
	message, err := mail.ReadMessage(raw)
	if err != nil {
		return letter{}, err
	}
	if message.Header.Get("Content-Transfer-Encoding") == "quoted-printable" {
		message.Body = quotedprintable.NewReader(message.Body)
	}
	text, textErr := io.ReadAll(message.Body)
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	return letter{Header: message.Header, subject: subject, text: strings.ReplaceAll(string(text), "\r\n", "\n")}, errors.Join(textErr, err)
}

func (l letter) link(purpose alert.Purpose) string {
	return regexp.MustCompile(`http://\S+/alerts/` + string(purpose) + `/\w+`).FindString(l.text)
}

func (l letter) key() string { return path.Base(l.link(alert.Manage)) }

// postOffice is an SMTP server on loopback.
type postOffice struct {
	address string

	mutex   sync.Mutex
	letters map[string][]letter
	// refusals has the answers to the next attempts on an address.
	refusals map[string][]*smtp.SMTPError
}

func openPostOffice() *postOffice {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	p := &postOffice{address: listener.Addr().String(), letters: map[string][]letter{}, refusals: map[string][]*smtp.SMTPError{}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{office: p}, nil }))
	go func() { _ = server.Serve(listener) }()
	return p
}

func (p *postOffice) inbox(address string) []letter {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.letters[address])
}

func (p *postOffice) refuse(address string, answers ...*smtp.SMTPError) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.refusals[address] = answers
}

type delivery struct {
	office *postOffice
	to     string
}

func (*delivery) Reset()                               {}
func (*delivery) Logout() error                        { return nil }
func (*delivery) Mail(string, *smtp.MailOptions) error { return nil }

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	d.office.mutex.Lock()
	defer d.office.mutex.Unlock()
	if answers := d.office.refusals[to]; len(answers) > 0 {
		d.office.refusals[to] = answers[1:]
		return answers[0]
	}
	d.to = to
	return nil
}

func (d *delivery) Data(raw io.Reader) error {
	received, err := readLetter(raw)
	d.office.mutex.Lock()
	defer d.office.mutex.Unlock()
	d.office.letters[d.to] = append(d.office.letters[d.to], received)
	return err
}
