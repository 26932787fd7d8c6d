package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"sync"
)

//go:embed templates
var templateFiles embed.FS

// page is a template in templates/, and what it shows.
type page struct {
	template string
	Title    string
	Data     any
}

// frame is the dot of a page or of one of its parts.
type frame struct {
	*visit
	page
}

// With is the frame of a part that shows other data.
func (f frame) With(data any) frame {
	f.Data = data
	return f
}

var parsed sync.Map

// templateOf parses a page when it is first shown, which spares a cold start all the others.
func templateOf(name string) (*template.Template, error) {
	if known, is := parsed.Load(name); is {
		return known.(*template.Template), nil
	}
	t, err := template.New("layout.html").Funcs(wording).ParseFS(templateFiles, "templates/parts/*.html", "templates/"+name+".html")
	if err == nil {
		parsed.Store(name, t)
	}
	return t, err
}

func (v *visit) render(shown *page) {
	v.takeNotice()
	var body bytes.Buffer
	t, err := templateOf(shown.template)
	if err == nil {
		err = t.Execute(&body, frame{v, *shown})
	}
	if err != nil {
		v.log(err)
		http.Error(v.w, "This page cannot be shown.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = body.WriteTo(v.w)
}
