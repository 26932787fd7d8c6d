package demo

import (
	_ "embed"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"text/template"
)

// PictureRoute is where Lowtide's own address serves the products' pictures, so that they need no network.
const PictureRoute = "GET /demo/pictures/{name}"

//go:embed pictures.tmpl
var drawings string

// finish is a body's colour in the light and in the shade, that of its trim, and two for a screen.
type finish struct{ Light, Shade, Trim, Glow, Dusk string }

var (
	bodies = map[string][3]string{
		"Black": {"#47515a", "#1c2228", "#11151a"}, "Silver": {"#e3e7ea", "#a9b2ba", "#6f7a84"}, "White": {"#ffffff", "#cfd6db", "#8e99a2"},
		"Blue": {"#4c8fe0", "#1f4f9c", "#16356b"}, "Red": {"#ee5d4f", "#ad2620", "#5f1714"}, "Grey": {"#9aa5ad", "#5b666f", "#333b42"},
	}
	// unnamedBodies are for products whose name says nothing of colour.
	unnamedBodies = [][3]string{bodies["Black"], {"#63b3a4", "#2a7268", "#1b4741"}, bodies["Grey"], {"#f2b65c", "#cf7f22", "#5c4222"}, {"#6a7fb5", "#34436f", "#1f2947"}}
	screens       = [][2]string{{"#ffb36b", "#7a3fb0"}, {"#7fe8d8", "#1d4fa8"}, {"#ff9aa8", "#3b2f8f"}, {"#ffe08a", "#14787e"}}
)

func (p product) picturePath() string { return fmt.Sprintf("/demo/pictures/%d.svg", p.number) }

func (p product) finish() finish {
	body, named := bodies[p.variant]
	if !named {
		body = unnamedBodies[p.number/2%len(unnamedBodies)]
	}
	screen := screens[p.number/2%len(screens)]
	return finish{body[0], body[1], body[2], screen[0], screen[1]}
}

// Pictures serves PictureRoute.
func Pictures() http.Handler {
	products := catalogue()
	parsed := sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(drawings)) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		number, err := strconv.Atoi(strings.TrimSuffix(r.PathValue("name"), ".svg"))
		if err != nil || number < 0 || number >= len(products) {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "image/svg+xml")
		w.Header().Set("Cache-Control", "public, max-age=86400")
		_ = parsed().ExecuteTemplate(w, products[number].picture, products[number].finish())
	})
}
