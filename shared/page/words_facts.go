package page

// labels are the words that name the code or fact after them.
//
//nolint:misspell // Spanish.
var labels = newLexicon(false, map[cue]string{
	skuLabel: `sku sku_code sku_number sku_no sku_id item item_no item_number item_code item_id product_code product_no product_number product_id product_ref stock_code stock_no stock_number
		article article_no article_number art art_no art_nr artnr cat_no catalog_number catalogue_number order_code style style_no style_number style_code ref reference ref_no code
		asin web_id web_code listing_id post_id ad_id lot_number
		artikelnummer artikelnr artikel_nr bestellnummer bestell_nr best_nr produktnummer produktcode produkt_nr artikelcode productcode productnummer
		réf référence réf_produit code_article code_produit n_d_article numéro_d_article numéro_de_l_objet ugs
		codice cod codice_articolo codice_prodotto cod_art cod_articolo rif riferimento numero_oggetto
		referencia referência código cód codigo código_de_producto código_del_producto código_do_produto código_de_artículo número_de_artículo
		varenummer varenr vare_nr produktnr tuotenumero tuotekoodi tootekood kood kods preces_kods produkta_kods artikuls kodas prekės_kodas
		kod kod_produktu kod_towaru indeks symbol nr_katalogowy numer_katalogowy nr_art nr_ref numer_artykułu kód kód_produktu kód_zboží kód_tovaru katalogové_číslo obj_číslo
		cod_produs cikkszám termékkód šifra šifra_izdelka šifra_artikla šifra_proizvoda koda ürün_kodu stok_kodu ürün_no κωδικός κωδικός_προϊόντος κωδ
		артикул арт код код_товара код_товару код_продукта каталожен_номер מק_ט kode_produk mã_sản_phẩm mã_sp
		商品番号 商品コード 品番 管理番号 商品編號 商品编号 商品貨號 貨號 货号 產品編號 商品编码 品號 상품코드 상품번호 제품코드`,
	idLabel: `id`,
	mpnLabel: `mpn model model_no model_number model_code part_no part_number mfr_part mfg_part mfr manufacturer_code manufacturer_reference modell modellnummer herstellernummer hersteller_nr
		modèle référence_fabricant modello codice_produttore modelo kod_producenta модель 型番 型號 型号 모델명`,
	gtinLabel:      `ean ean_0 ean_code code_ean gtin gtin_0 upc upc_code isbn isbn_0 barcode bar_code jan janコード code_barre code_barres código_de_barras kod_ean barkod штрихкод штрих_код 條碼 条形码`,
	brandLabel:     `brand brand_name manufacturer marke hersteller marque marca merk märke mærke marka producent značka výrobce бренд производитель виробник ブランド メーカー 品牌 브랜드`,
	conditionLabel: `condition item_condition zustand artikelzustand état condizione condizioni estado staat stan состояние 商品の状態`,
})

// statements are what a line or a button says about buying.
var statements = newLexicon(false, map[cue]string{
	buy: `add_to_cart add_to_bag add_to_basket add_to_trolley add_to_shopping* buy buy_now order_now place_bid warenkorb einkaufswagen kaufen au_panier acheter al_carrello acquista compra*
		al_carrito a_la_cesta ao_carrinho ao_cesto adicionar winkelwagen winkelmand* bestel* varukorg* köp kurv handlekurv* kjøp køb ostoskoriin ostukorvi grozā grozam krepšelį
		do_koszyka kup do_košíku do_košíka koupit kosárba în_coș in_cos v_košarico u_košaricu sepete_ekle satın_al καλάθι в_корзину купить купити до_кошика купи
		カートに入れる カートに追加 かごに 購入 加入購物車 加入购物车 購買 购买 장바구니 구매하기`,
	outOfStock: `out_of_stock outofstock sold_out soldout unavailable not_available no_longer_available not_in_stock no_stock discontinued listing_has_ended listing_was_ended oos
		ausverkauft vergriffen nicht_verfügbar nicht_lieferbar nicht_vorrätig nicht_auf_lager nicht_mehr_verfügbar nicht_mehr_lieferbar
		rupture épuisé* indisponible non_disponible plus_disponible pas_disponible esaurit* non_disponibile agotad* sin_stock no_disponible fuera_de_stock sin_existencias esgotad* indisponível sem_estoque
		não_disponível no_está_disponible non_più_disponibile
		uitverkocht niet_op_voorraad niet_leverbaar niet_beschikbaar slutsåld slut_i_lager ej_i_lager udsolgt utsolgt ikke_på_lager loppuunmyyty ei_varastossa läbi_müüdud nav_pieejam* izpārdots išparduota
		niedostępn* brak_w_magazynie brak_towaru wyprzedan* vyprodáno vypredané není_skladem nedostupn* stoc_epuizat indisponibil elfogyott nincs_készleten ni_na_zalogi razprodano rasprodano
		tükendi stokta_yok εξαντλήθηκε μη_διαθέσιμο нет_в_наличии нет_в_продаже распродан* закончился немає_в_наявності изчерпан*
		在庫切れ 在庫なし 売り切れ 品切れ 完売 販売終了 售完 缺貨 缺货 售罄 无货 補貨中 已下架 품절`,
	inStock: `in_stock instock instoreonly onlineonly limitedavailability limited_availability low_stock available_now ready_to_ship auf_lager lieferbar vorrätig sofort_verfügbar en_stock disponible disponibile disponibilità_immediata disponível em_estoque em_stock
		op_voorraad i_lager på_lager varastossa laos w_magazynie dostępny skladem skladom în_stoc in_stoc raktáron készleten na_zalogi stokta_var διαθέσιμο в_наличии в_наявності 在庫あり 有貨 有货 現貨 现货`,
	stock: `availability verfügbarkeit disponibilité disponibilità disponibilidad disponibilidade beschikbaarheid dostępność dostupnost наличие`,
	// What is out of stock in a branch, or cannot be collected, may still be sent.
	elsewhere: `pickup pick_up collect* store stores notify alert* abholung filiale magasin retrait negozio tienda`,
	preorder:  `pre_order preorder presale pre_sale vorbestell* précommande* preordin* preventa pré_venda przedsprzedaż ön_sipariş предзаказ 予約受付 予約注文 預購 预售`,
	backorder: `backorder* back_order* madetoorder made_to_order nachbestell* sur_commande su_ordinazione bajo_pedido na_zamówienie na_objednávku под_заказ 取り寄せ`,
	onRequest: `call_for_price call_for_pricing price_on_request price_on_application request_a_quote contact_us_for_price preis_auf_anfrage prix_sur_demande sur_devis prezzo_su_richiesta
		consultar_precio precio_a_consultar preço_sob_consulta prijs_op_aanvraag цена_по_запросу`,
})

var conditions = newLexicon(false, map[cue]string{
	brandNew:    `new newcondition brand_new unused neu neuware neuf nuovo nuevo novo nieuw nowy новый новое 新品`,
	used:        `used usedcondition damagedcondition pre_owned preowned second_hand like_new new_other open_box for_parts good acceptable gebraucht wie_neu occasion usato usado gebruikt używany б_/_у 中古`,
	refurbished: `refurbished* renewed remanufactured generalüberholt reconditionné ricondizionato reacondicionado recondicionado`,
})

// signposts are the texts of links to a list's next page.
//
//nolint:misspell // Italian.
var signposts = newLexicon(false, map[cue]string{
	onward: `next next_page go_to_next_page load_more show_more more_products weiter nächste nächste_seite vor mehr_laden suivant suivante page_suivante avanti successiva successivo pagina_successiva
		siguiente página_siguiente próxima próximo seguinte próxima_página volgende volgende_pagina nästa næste neste seuraava następna następna_strona dalej další ďalšia următoarea következő naprej
		sonraki ileri επόμενη далее дальше вперед вперёд следующая следующая_страница показать_еще показать_ещё наступна 次へ 次のページ 下一页 下一頁 다음`,
})

// refusals are what a page says when it takes its visitor for a robot.
var refusals = newLexicon(false, map[cue]string{
	challenge: `captcha access_denied access_to_this_page_has_been_denied are_you_a_robot are_you_a_human are_you_human not_a_robot robot_check robot_or_human you_are_human you_are_a_human
		just_a_moment checking_your_browser attention_required pardon_our_interruption unusual_traffic automated_access automated_requests have_been_blocked request_blocked request_was_blocked
		request_unsuccessful request_rejected url_was_rejected too_many_requests press_&_hold characters_you_see security_check human_verification bot_detection ddos_guard
		zugriff_verweigert kein_roboter ein_mensch_sind accès_refusé pas_un_robot accesso_negato non_sei_un_robot acceso_denegado no_eres_un_robot acesso_negado geen_robot
		не_робот доступ_ограничен доступ_запрещен ロボットではありません 验证码 安全验证 人機驗證`,
})

// otherCodes are the words that make a "code" or an "ID" something other than the product's.
var otherCodes = newLexicon(false, map[cue]string{
	elsewhere: `promo* coupon discount voucher use with enter zip postal post_code vat tax company seller color colour hs gutschein* rabat* mit avec réduction sconto fiscale descuento ust fiscal`,
})
