package page

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"sigs.k8s.io/yaml"
)

// Selectors say where one shop's pages keep things. Each that is set replaces the automatic
// reading of its field, even if it matches nothing, so that a changed layout is noticed.
type Selectors struct {
	Product  Fields            `json:"product,omitzero"`
	Category CategorySelectors `json:"category,omitzero"`
}

// Selector is CSS, which may end in "@name" to read an attribute in place of the text.
type Selector string

// Fields has a selector for each part of an offer.
type Fields struct {
	Title        Selector `json:"title,omitempty"`
	Price        Selector `json:"price,omitempty"`
	ListPrice    Selector `json:"list_price,omitempty"`
	Currency     Selector `json:"currency,omitempty"`
	Shipping     Selector `json:"shipping,omitempty"`
	SKU          Selector `json:"sku,omitempty"`
	GTIN         Selector `json:"gtin,omitempty"`
	Brand        Selector `json:"brand,omitempty"`
	Image        Selector `json:"image,omitempty"`
	Availability Selector `json:"availability,omitempty"`
	Condition    Selector `json:"condition,omitempty"`
}

// CategorySelectors read a list of products. URL and the fields are looked for within each Item.
type CategorySelectors struct {
	Item Selector `json:"item,omitempty"`
	URL  Selector `json:"url,omitempty"`
	Next Selector `json:"next,omitempty"`
	Fields
}

const longestSelector = 500

// ParseSelectors reads and validates selectors in YAML or JSON.
func ParseSelectors(text []byte) (Selectors, error) {
	var selectors Selectors
	if err := yaml.UnmarshalStrict(text, &selectors); err != nil {
		return Selectors{}, fmt.Errorf("selectors: %w", err)
	}
	// YAML reads "price: #amount" as no value and a comment.
	var written map[string]map[string]*string
	_ = yaml.Unmarshal(text, &written) // It has this shape, or it failed above.
	for group, fields := range written {
		for name, value := range fields {
			if value == nil {
				return Selectors{}, fmt.Errorf("selector %s.%s is empty; put one that starts with # in quotes", group, name)
			}
		}
	}
	return selectors, selectors.Validate()
}

// Validate names each selector that cannot be used.
func (s Selectors) Validate() error {
	category := s.Category
	faults := []error{category.Item.check("category.item"), category.URL.check("category.url"), category.Next.check("category.next")}
	for _, field := range s.Product.all() {
		faults = append(faults, field.selector.check("product."+field.name))
	}
	for _, field := range category.all() {
		faults = append(faults, field.selector.check("category."+field.name))
	}
	if category.Item == "" && (category.URL != "" || category.Fields != Fields{}) {
		faults = append(faults, errors.New("selector category.item is missing: the other fields are looked for within it"))
	}
	if css, attribute := category.Item.split(); attribute != "" {
		faults = append(faults, fmt.Errorf("selector category.item must name elements, as %q does, not an attribute", css))
	}
	return errors.Join(faults...)
}

type field struct {
	name     string
	selector Selector
}

func (f Fields) all() []field {
	return []field{
		{"title", f.Title}, {"currency", f.Currency}, {"price", f.Price}, {"list_price", f.ListPrice},
		{"shipping", f.Shipping}, {"sku", f.SKU}, {"gtin", f.GTIN}, {"brand", f.Brand}, {"image", f.Image},
		{"availability", f.Availability}, {"condition", f.Condition},
	}
}

var attributeSuffix = regexp.MustCompile(`@[\w:-]+$`)

func (s Selector) split() (css, attribute string) {
	text := strings.TrimSpace(string(s))
	suffix := attributeSuffix.FindString(text)
	return strings.TrimSpace(strings.TrimSuffix(text, suffix)), strings.ToLower(strings.TrimPrefix(suffix, "@"))
}

func (s Selector) check(name string) error {
	css, attribute := s.split()
	if len(s) > longestSelector {
		return fmt.Errorf("selector %s is longer than %d characters", name, longestSelector)
	}
	if s == "" || css == "" && attribute != "" {
		return nil
	}
	if _, err := cascadia.Compile(css); err != nil {
		return fmt.Errorf("selector %s: %q is not CSS: %w", name, css, err)
	}
	return nil
}
