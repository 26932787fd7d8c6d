package page_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each of these has a platform's class names and structure, and no embedded data to help.
func TestPlatformThemesWithoutMarkup(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"Shopify": {`<div class="price price--large price--show-badge"><div class="price__container">
			<div class="price__regular"><span class="visually-hidden">Regular price</span> <span class="price-item price-item--regular">$49.00 USD</span></div>
			<div class="price__sale"><span class="visually-hidden">Regular price</span> <span><s class="price-item price-item--regular"></s></span>
			<span class="visually-hidden">Sale price</span> <span class="price-item price-item--sale">$49.00 USD</span></div>
			<small class="unit-price hidden">Unit price / per</small></div><span class="badge price__badge-sold-out">Sold out</span></div>
			<p class="product__sku"><span class="visually-hidden">SKU:</span>WL-1</p>`, "49  WL-1 "},
		"WooCommerce": {`<p class="price"><del aria-hidden="true"><span class="woocommerce-Price-amount amount"><bdi><span>£</span>60.00</bdi></span></del>
			<span class="screen-reader-text">Original price was: £60.00.</span><ins><span class="woocommerce-Price-amount amount"><bdi><span>£</span>49.00</bdi></span></ins>
			<span class="screen-reader-text">Current price is: £49.00.</span></p><p class="stock in-stock">3 in stock</p>
			<div class="product_meta"><span class="sku_wrapper">SKU: <span class="sku">WL-1</span></span> <span>Category: <a href="/c">Lamps</a></span></div>`, "49 60 WL-1 in_stock"},
		"Magento": {`<div class="product-info-price"><div class="price-box price-final_price" data-product-id="52">
			<span class="special-price"><span class="price-container price-final_price"><span class="price-label">Special Price</span>
			<span data-price-type="finalPrice" class="price-wrapper price-including-tax"><span class="price">€49.00</span></span>
			<span data-price-type="basePrice" class="price-wrapper price-excluding-tax"><span class="price">€40.83</span></span></span></span>
			<span class="old-price"><span class="price-container price-final_price"><span class="price-label">Regular Price</span>
			<span data-price-type="oldPrice" class="price-wrapper"><span class="price">€60.00</span></span></span></span></div>
			<div class="stock available"><span>In stock</span></div><div class="product attribute sku"><strong class="type">SKU</strong><div class="value">WL-1</div></div></div>
			<ul class="prices-tier items"><li class="item">Buy 5 for <span class="price">€44.00</span> each and <strong>save 10%</strong></li></ul>`, "49 60 WL-1 in_stock"},
		"PrestaShop": {`<div class="product-prices"><div class="product-discount"><span class="regular-price">60,00 €</span></div>
			<div class="product-price h5 has-discount"><div class="current-price"><span class="current-price-value">49,00 €</span>
			<span class="discount discount-amount">Économisez 11,00 €</span></div></div><div class="tax-shipping-delivery-label">TTC</div></div>
			<div class="product-reference"><label class="label">Référence </label><span>WL-1</span></div>`, "49 60 WL-1 "},
		"OpenCart": {`<ul class="list-unstyled"><li>Product Code: Lamp 15</li><li>Reward Points: 100</li><li>Availability: Out Of Stock</li></ul>
			<ul class="list-unstyled"><li><span style="text-decoration: line-through;">$60.00</span></li><li><h2>$49.00</h2></li><li>Ex Tax: $40.00</li>
			<li>Price in reward points: 400</li><li>10 or more $44.00</li></ul><input type="hidden" name="product_id" value="42">`, "49 60 Lamp 15 out_of_stock"},
		"Shopware": {`<div class="product-detail-price-container"><p class="product-detail-price with-list-price">49,00&nbsp;€*</p>
			<span class="product-detail-list-price-wrapper"><span class="list-price-badge">%</span> <span class="list-price-price">60,00&nbsp;€*</span>
			<span class="list-price-percentage">(18.33% gespart)</span></span><div class="product-detail-price-unit">Inhalt: 2 Stück (24,50 €* / 1 Stück)</div></div>
			<p><a href="/versand">Preise inkl. MwSt. zzgl. Versandkosten</a></p><p class="delivery-information">Sofort verfügbar, Lieferzeit: 1-3 Tage</p>
			<div><span>Produktnummer:</span> <span class="product-detail-ordernumber">SW10004.1</span></div>`, "49 60 SW10004.1 in_stock"},
		"BigCommerce": {`<div class="productView-price"><div class="price-section price-section--withoutTax rrp-price--withoutTax">MSRP: <span class="price price--rrp">$60.00</span></div>
			<div class="price-section non-sale-price--withoutTax" style="display: none;">Was: <span class="price price--non-sale"></span></div>
			<div class="price-section price-section--withoutTax"><span class="price-now-label" style="display: none;">Now:</span> <span class="price price--withoutTax">$49.00</span></div>
			<div class="price-section price-section--saving price"><span class="price">(You save</span> <span class="price price--saving">$11.00</span>)</div></div>
			<dl><dt class="sku-label">SKU:</dt><dd data-product-sku>WL-1</dd><dt>Shipping:</dt><dd>$6.00 (Fixed Shipping Cost)</dd></dl>`, "49 60 WL-1 "},
		"Salesforce": {`<div class="product-number">Item No. <span class="product-id">25720M</span></div><div class="prices"><div class="price"><span>
			<del><span class="strike-through list"><span class="value"><span class="sr-only">Price reduced from</span> $60.00 <span class="sr-only">to</span></span></span></del>
			<span class="sales"><span class="value">$49.00</span></span></span></div></div>`, "49 60 25720M "},
		"Wix": {`<div data-hook="sku">SKU: 0007</div><div data-hook="product-prices-wrapper"><div><span data-hook="formatted-secondary-price">$60.00</span><span>Regular Price</span></div>
			<div><span data-hook="formatted-primary-price">$49.00</span><span>Sale Price</span></div></div>`, "49 60 0007 "},
		"Squarespace": {`<div class="product-price"><span class="visually-hidden">Sale Price:</span>$49.00 <span class="visually-hidden">Original Price:</span>
			<span class="original-price">$60.00</span></div>`, "49 60  "},
		"utility classes": {`<div class="flex gap-2"><p class="text-3xl font-bold">$49</p><p class="text-sm line-through">$60</p></div>
			<p class="text-xs">or 4 interest-free payments of $12.25</p>`, "49 60  "},
		"a marketplace": {`<div id="corePrice"><span class="savingsPercentage">-18%</span> <span class="a-price priceToPay"><span class="a-offscreen"> </span>
			<span aria-hidden="true"><span class="a-price-symbol">$</span><span class="a-price-whole">49<span class="a-price-decimal">.</span></span><span class="a-price-fraction">00</span></span></span>
			<span>(<span class="a-price"><span>$24.50</span><span aria-hidden="true">$24.50</span></span> / Count)</span>
			<div>Typical price: <span class="a-price" data-a-strike="true"><span>$60.00</span><span aria-hidden="true">$60.00</span></span></div></div>`, "49 60  "},
	} {
		found := mainOffer(t, shop("", c.body))
		assert.Equal(t, c.want, fmt.Sprint(found.Price, " ", found.ListPrice, " ", found.SKU, " ", found.Availability), name)
	}
}

func TestTheTitleIsFoundWithoutAHeading(t *testing.T) {
	html := `<title>Walnut Desk Lamp - Example</title><h1 class="logo"><a href="/">Example</a></h1>` + cards(200, `<a href="/c/§">Category §</a> `) +
		`<table><tr><td><b>Walnut Desk Lamp</b></td></tr><tr><td>$49.00</td></tr></table>`
	found := mainOffer(t, html)
	assert.Equal(t, "Walnut Desk Lamp 49", found.Title+" "+found.Price)
}

func TestARangeGivesItsLowerEnd(t *testing.T) {
	assert.Equal(t, "49.5", mainOffer(t, shop("", `<p>49,50 – 79,00 €</p>`)).Price)
}
