package feed

// field is something that a column can say of a product.
type field uint8

const (
	unused field = iota

	// Of several columns for one of these the best-named counts, even where its cell is empty.
	sku
	price
	salePrice

	// Of several columns for one of these the best-named that has a value counts.
	title
	description
	link
	saleStart
	saleEnd
	saleDates
	currency
	availability
	quantity
	condition
	barcode
	mpn
	brand
	category
	image

	// These mean something only to the format that names them.
	group
	ownID
	parentID
	productType
	published
	preorder
	stockTracker
	stockPolicy
	deliveryDays
	change
	typePrefix
	model
	categoryID

	singleFields

	// These can come several times in a row.
	shipping
	rateCountry
	rateRegion
	rateService
	ratePrice
	optionName
	optionValue
	attribute
)

// names lists each field's column names as key gives them, the best first. A name that ends in *
// stands for all that start so, and # stands for an option's number.
type names map[field]string

// commonNames hold in every format. List, former, unit, net and cost prices are absent on purpose.
//
//nolint:misspell // the names are in many languages
var commonNames = names{
	sku: `variantssku variantsid sku skuid skucode skunumber productsku itemsku merchantsku sellersku offerid itemcode productcode
		itemnumber itemno articlenumber articleno stockcode artikelnummer artikelnr artnr reference ref referencia codice codigo
		codicearticolo artikelcode kod артикул 商品コード 品番 itemid productid id ugs code`,
	title: `title producttitle productname name itemname itemtitle product item bezeichnung artikelbezeichnung artikelname produktname
		titel designation libelle nom nomduproduit titre nombre titulo nome titolo naam productnaam nazwa nazev namn navn название наименование 商品名`,
	description: `description productdescription longdescription shortdescription summary beschreibung descripcion descrizione
		descricao omschrijving opis popis описание`,
	link: `variantsurl link url linkhref producturl productlink productpage productpageurl pageurl itemurl permalink deeplink produktlink
		produkturl lien enlace ссылка`,
	price: `variantsprice variantspriceamount priceincvat priceinclvat priceincludingvat pricewithvat priceinctax priceincltax
		priceincludingtax priceincgst priceinclgst grossprice pricegross prixttc prixdeventettc bruttopreis preisbrutto preisinklmwst vkbrutto
		prijsinclbtw cenabrutto cenasdph precioconiva prezzoivainclusa prisinklmoms 税込価格 価格税込
		sellingprice currentprice ourprice price priceamount pricevalue productprice itemprice priceeach regularprice
		verkaufspreis preis prixdevente prix pvp precio prezzo preco verkoopprijs prijs pris cena hinta fiyat цена 販売価格 価格
		regularerpreis tarifregulier precionormal reguliereprijs`,
	salePrice: `variantssaleprice saleprice salepriceamount salepricevalue specialprice offerprice promoprice discountedprice angebotspreis
		aktionspreis sonderpreis prixpromo tarifpromo prixsolde preciooferta preciorebajado prezzoscontato actieprijs`,
	saleDates: `salepriceeffectivedate saledates`,
	currency: `variantscurrency currency currencycode currencyid pricecurrency pricecurrencycode wahrung waehrung devise moneda valuta moeda
		waluta mena валюта 通貨 filecurrency`,
	availability: `variantsavailability variantsavailable availability stockstatus instock isinstock available verfugbarkeit verfuegbarkeit
		lieferbar vorratig enstock opvoorraad disponibilite disponibilidad disponibilita beschikbaarheid dostepnosc dostupnost наличие 在庫状況`,
	quantity: `variantsstock variantsquantity stockquantity stockqty stocklevel stock qtyinstock quantityinstock quantityavailable inventory
		quantity qty lagerbestand bestand voorraad остаток 在庫 在庫数`,
	condition: `condition itemcondition zustand etat condicion condizione conditie`,
	barcode: `variantsgtin variantsbarcode variantsean gtin gtins gtin14 gtin13 gtin12 gtin8 ean ean13 eancode codeean eannummer eanupc upcean
		gtinean eangtin upc upccode barcode codebarre codebarres jan janコード штрихкод isbn isbn13`,
	mpn:      `variantsmpn mpn manufacturerpartnumber mfrpartnumber partnumber herstellernummer herstellerartikelnummer han 型番`,
	brand:    `brand brandname manufacturer marke hersteller marque marca merk marka znacka бренд производитель ブランド`,
	category: `producttype category categories categorypath productcategory googleproductcategory kategorie categorie categoria категория`,
	image: `variantsimage imagelink imageurl image imagesrc images imagessrc imagesurl picture photo bild bildurl imagen immagine
		additionalimagelink`,
	group: `itemgroupid`,
	shipping: `shipping shippingcost shippingcosts shippingfee shippingrate shippingamount shippingvalue deliverycost deliverycosts deliveryprice deliverycharge deliveryfee
		postage versandkosten versand fraisdeport fraisdelivraison gastosdeenvio spesedispedizione verzendkosten frakt 送料`,
	rateCountry: `shippingcountry`,
	rateRegion:  `shippingregion shippingpostalcode shippinglocationid shippinglocationgroupname`,
	rateService: `shippingservice`,
	ratePrice:   `shippingprice shippingpricevalue shippingpriceamount`,
}

// attributeNames gives the attribute that a column holds. Columns that are not listed stay out, as
// they may hold what a retailer would not publish.
var attributeNames = func() map[string]string {
	table := map[string]string{}
	for name, others := range map[string]string{
		"color": "colour farbe couleur colore kleur barva kolor цвет", "size": "fashionsize große grosse groesse taille talla taglia maat velikost rozmiar размер",
		"material": "", "pattern": "", "gender": "", "age_group": "", "multipack": "", "capacity": "", "storage": "", "memory": "",
		"flavor": "flavour", "scent": "", "style": "", "length": "", "voltage": "", "wattage": "", "speed": "", "modules": "",
		"chipset": "", "form_factor": "", "interface": "",
	} {
		table[key(name)] = name
		for _, other := range splitNames(others) {
			table[other] = name
		}
	}
	return table
}()
