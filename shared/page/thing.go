package page

import (
	"iter"
	"strings"
)

// thing is a value from JSON-LD, microdata or a script's state. They differ in syntax and in the
// spelling of keys, not in shape, so one reader serves them all. Lists are flattened: each member is a
// part under the list's key.
type thing struct {
	key key
	// name is the key as it was written.
	name string
	text string
	// number is true of a value that was written without quotes.
	number bool
	parts  []*thing
	// element is where on the page the thing stands, or 0.
	element int
}

type key uint8

const (
	keyOther key = iota
	keyType
	keyReference
	keyName
	keySKU
	keyID
	keyGTIN
	keyMPN
	keyBrand
	keyImage
	keyURL
	keyHandle
	keyOffers
	keyVariants
	keyPrice
	keySalePrice
	keyOnSale
	keyCents
	keyLowPrice
	keyHighPrice
	keyListPrice
	keyPrices
	keyPriceType
	keyRestriction
	keyAmount
	keyCurrency
	keyAvailability
	keySoldOut
	keyCondition
	keyShipping
	keyShippingRate
	keyCountry
	keyAttribute
	keyOptionPrices
	keyListed
	keyRelated
)

// keys has the spellings of each key, in lower case and without separators.
var keys = func() map[string]key {
	table := map[string]key{}
	for meaning, spellings := range map[key]string{
		keyType:         "@type",
		keyReference:    "@id",
		keyName:         "name title productname itemname displayname producttitle",
		keySKU:          "sku productsku skucode itemsku articlenumber productcode itemnumber productnumber reference",
		keyID:           "id productid itemid variantid variationid skuid ecommprodid prodid idproduct productgroupid",
		keyGTIN:         "gtin gtin8 gtin12 gtin13 gtin14 ean ean13 upc isbn barcode",
		keyMPN:          "mpn",
		keyBrand:        "brand brandname itembrand vendor manufacturer productbrand",
		keyImage:        "image images imageurl featuredimage thumbnail thumbnailurl mainimage",
		keyURL:          "url producturl permalink contenturl src href link",
		keyHandle:       "handle slug urlkey",
		keyOffers:       "offers offer",
		keyVariants:     "hasvariant variants variations productitems dataproductvariations",
		keyPrice:        "price productprice displayprice priceamount pricevalue grossprice ecommtotalvalue pricemoney",
		keySalePrice:    "saleprice salesprice finalprice specialprice currentprice sellingprice discountedprice offerprice nowprice unitsaleprice sales current final",
		keyOnSale:       "onsale",
		keyCents:        "centamount pricecents priceincents",
		keyLowPrice:     "lowprice",
		keyHighPrice:    "highprice",
		keyListPrice:    "compareatprice listprice oldprice originalprice regularprice displayregularprice wasprice msrp rrp",
		keyPrices:       "pricespecification prices pricing priceinfo pricedata pricerange minimumprice minvariantprice",
		keyPriceType:    "pricetype",
		keyRestriction:  "validformembertier billingduration referencequantity pricecomponenttype",
		keyAmount:       "amount value @value",
		keyCurrency:     "pricecurrency currency currencycode currencyiso",
		keyAvailability: "availability available instock isinstock isavailable availableforsale stockstatus",
		keySoldOut:      "soldout issoldout outofstock isoutofstock",
		keyCondition:    "itemcondition",
		keyShipping:     "shippingdetails",
		keyShippingRate: "shippingrate",
		keyCountry:      "addresscountry",
		keyAttribute:    "color colour size material pattern publictitle",
		keyOptionPrices: "optionprices",
		keyListed:       "itemlistelement impressions",
		keyRelated:      "isrelatedto issimilarto isaccessoryorsparepartfor isconsumablefor isvariantof review reviews addon seller related relatedproducts recommendations upsells crosssells",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			table[spelling] = meaning
		}
	}
	return table
}()

func keyOf(name string) key {
	var buffer [32]byte
	if len(name) < 2 {
		return keyOther
	}
	if strings.HasPrefix(name, "attribute_") {
		return keyAttribute
	}
	plain := buffer[:0]
	for at := range len(name) {
		switch b := name[at]; {
		case b == ':' || b == '/' || b == '#' || b == '.': // the end of a vocabulary's prefix
			plain = plain[:0]
		case len(plain) == len(buffer):
			return keyOther
		case b >= 'A' && b <= 'Z':
			plain = append(plain, b-'A'+'a')
		case b != '_' && b != '-':
			plain = append(plain, b)
		}
	}
	return keys[string(plain)]
}

func (t *thing) all(k key) iter.Seq[*thing] {
	return func(yield func(*thing) bool) {
		if t == nil {
			return
		}
		for _, part := range t.parts {
			if part.key == k && !yield(part) {
				return
			}
		}
	}
}

// first returns the first part under the first of the keys that has one, or nil.
func (t *thing) first(wanted ...key) *thing {
	for _, k := range wanted {
		for part := range t.all(k) {
			return part
		}
	}
	return nil
}

// get returns the text under a key. Where an object stands in its place, as in
// "brand": {"name": "…"}, the text is taken from under one of the inner keys.
func (t *thing) get(k key, inner ...key) string {
	for part := range t.all(k) {
		if part.text != "" {
			return part.text
		}
		if value := part.first(inner...); value != nil && value.text != "" {
			return value.text
		}
	}
	return ""
}

// is reports whether one of the thing's schema.org types is among the kinds, given in lower case.
func (t *thing) is(kinds ...string) bool {
	for part := range t.all(keyType) {
		for _, kind := range kinds {
			if strings.EqualFold(lastTerm(part.text), kind) {
				return true
			}
		}
	}
	return false
}

// lastTerm drops the vocabulary from "https://schema.org/InStock" and "schema:Product".
func lastTerm(text string) string {
	text = strings.TrimRight(text, "/ ")
	return text[strings.LastIndexAny(text, "/:#")+1:]
}

// walk visits the thing and its descendants, leaving out those of a thing that visit turns down.
func (t *thing) walk(visit func(*thing) bool) {
	if len(t.parts) > 0 && visit(t) {
		for _, part := range t.parts {
			part.walk(visit)
		}
	}
}

// named returns the first part whose key was written exactly so, or nil.
func (t *thing) named(name string) *thing {
	for _, part := range t.parts {
		if part.name == name {
			return part
		}
	}
	return nil
}
