package page

// names are the words that developers put in classes, IDs and test hooks.
var names = newLexicon(true, map[cue]string{
	priced: `*price* *pricing* *preis* *prix* *prezz* *precio* preco* *prijs* pris cena* ceny cijena *fiyat* pret hinta hind kaina
		cost amount money harga tarif valor`,
	current: `special* sale *saleprice* *sales_price* sales final* now *nowprice* *pricenow* current* *ourprice* our_price actual* new_price price_new *newprice*
		offer_price main_price price_main deal* promo_price price_promo discounted* discount_price selling reduced your_price to_pay best_price product_price_value`,
	regular:         `regular* normal* standard base_price full_price retail* original* orig initial market*`,
	former | struck: `*strike* struck *crossed* cross_out line_through *linethrough* *streich* barre* barrato tachado was *wasprice* rrp msrp uvp`,
	former: `old *oldprice* *priceold* compare_at compare_price price_compare
		*compareprice* pvp_old mrp list_price *listprice* price_list_value previous prev_price before_price price_before before_discount non_sale
		statt anterior ancien antes stara eski pseudoprice del_price basis_price recommended_price`,
	perUnit:     `unit_price *unitprice* price_unit per_unit *perunit* price_per ppu *grundpreis* reference_price`,
	instalment:  `*instal* monthly per_month financ* klarna* afterpay* affirm* clearpay* sezzle* *parcel* cuota* mensual* taksit* raty rata ratenzahlung leasing credit emi`,
	saving:      `saving* save saved *yousave* discount_amount discount_value economy economie ersparnis risparmio ahorro cashback points reward* bonus eco_tax ecotax* ecopart* eco_part* deee deposit pfand`,
	delivery:    `shipping* ship delivery* postage *versand* livraison spedizione envio frete dostaw* kargo`,
	conditional: `member* club loyalty subscri* coupon* voucher trade_in tier* bulk warranty insurance protection addon* add_on giftwrap gift_wrap`,
	beforeTax:   `excl* ex_vat *exvat* ex_tax exc_vat net netto without_tax without_vat notax ht`,
	withTax:     `incl* inc_vat *incvat* inc_tax gross brutto with_tax with_vat ttc`,
	cents:       `cent cents centimes centavos *decimal* dec fraction* penny pennies pence sup super superscript minor kurus grosze`,

	elsewhere: `*related* *recommend* reco recos *similar* *upsell* up_sell* *crosssell* cross_sell* *crossell* xsell *carousel* *recently* viewed also_bought also_like
		sponsored accessor* suggest* bestseller* best_sellers bought_together fbt sims comparison alternativ* other_products more_products featured_products popular
		complete_the_look zubehoer`,
	choice | conditional: `filter filters facet*`,
	pane:                 `header sidebar banner`,
	furniture: `*footer* nav navbar navigation *menu* *minicart* mini_cart *minibasket* mini_basket cart_drawer cart_total* cart_summary shopping_cart basket_total subtotal
		*breadcrumb* modal popup popover tooltip cookie* newsletter reviews comments topbar top_bar announcement* usp usps logo`,
	hidden: `price_badge`, // Shopify's themes always write "Sold out" here, and show it by a class.
	choice: `swatch*`,
	pager:  `*pagina* pager* paging pages page_numbers page_nav pagenav* load_more`,

	titled:     `*title* name *productname* heading headline titel titre titolo titulo nazwa`,
	productish: `*product* *produkt* *produit* *prodotto* item article card tile goods`,
	buy:        `add_to_cart *addtocart* add_cart *addcart* add_to_bag *addtobag* add_to_basket *addtobasket* buy *buybox* *buynow* button_cart btn_cart tocart atc`,
	chore:      `*wishlist* wish_list favorit* favourit* compare quick_view *quickview* rating* review* share login brand* vendor manufacturer`,
	stock:      `*stock* *availab* *disponib* *verfuegbar* lieferstatus`,
	gallery:    `*gallery* main_image *mainimage* main_img product_image* product_img product_photo* product_media zoom* landing_image`,
	onward:     `next* *nextpage* weiter suivant load_more`,
	disabled:   `disabled inactive`,
	challenge:  `*captcha* challenge_form challenge_running challenge_stage challenge_error cf_turnstile cf_error_details cf_browser_verification incapsula sec_if_cpt`,
	mount:      `root app next nuxt gatsby react_root`,
	skuLabel:   `sku *productsku* product_code *productcode* item_code item_number *itemnumber* article_number *articlenumber* product_reference product_number ordernumber articul artikul artnr art_nr`,
	idLabel:    `product_id *productid* item_id *itemid* article_id goods_id asin pid prod_id id_product add_to_cart products_id`,
	brandLabel: `brand vendor manufacturer`,
})

// hidingClasses hide an element at every screen width, by common convention.
var hidingClasses = map[string]bool{
	"hidden": true, "hide": true, "d-none": true, "is-hidden": true, "u-hidden": true, "ng-hide": true, "invisible": true,
	"no-display": true, "displaynone": true, "display-none": true, "aok-hidden": true, "a-hidden": true,
}
