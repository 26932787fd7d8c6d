package page

const (
	untaxed = `ex_vat ex_tax ex_gst exc_vat excl_vat excl_tax tax_excl* excl_btw ex_btw excl_moms ekskl* excluding_vat excluding_tax without_vat net netto nettopreis exkl* ohne_mwst ht hors_taxe* htva
		sin_iva sem_iva iva_esclusa senza_iva bez_dph bez_vat bez_pvn bez_pdv* be_pvm brez_ddv fără_tva nettó alv_0 km_ta kdv_hariç χωρίς_φπα без_ндс без_ддс без_пдв 税抜 税別 本体価格 未稅`
	taxed = `inc_vat incl_vat incl_tax including_vat with_vat inkl_mwst brutto bruttó ttc iva_incl* con_iva s_dph vč z_vat z_ddv cu_tva kdv_dahil с_ндс 税込 含稅`
)

// leadIns are the words that say what the amount after them is.
var leadIns = newLexicon(false, map[cue]string{
	priced: `price preis prix prezzo precio preço prijs pris cena cijena preț pret hinta hind kaina ár ára fiyat* цена ціна стоимость τιμή harga giá السعر מחיר
		価格 價格 价格 售價 售价 定価 판매가 가격`,
	current: `now sale our_price your_price special offer_price deal buy_it_now only today jetzt nur sonderpreis angebotspreis maintenant ora ahora oferta por_apenas agora nu teraz nyní
		indirimli сейчас со_скидкой 特価 特價 特价 販売価格 優惠價 优惠价 促銷價 促销价 網路價 現價 现价 할인가`,
	regular: `regular reg normal* standard retail original* regulär* habituel regolare regularna 通常価格 정가`,
	former | struck: `was rrp r_r_p msrp srp mrp m_r_p list_price listed compare_at compared_at compare_to previous* old_price originally before recommended suggested lowest_price_in lowest_recent worth
		uvp statt vorher bisher ursprünglich* unverb* alter_preis ehemalig* niedrigster
		ancien avant au_lieu_de conseillé prix_initial prix_public prix_de_référence prix_barré plus_bas
		anziché invece_di listino consigliato precedente più_basso copertina antes anterior pvpr recomendado adviesprijs van
		ord_pris tidigare førpris før vejl ovh najniższa poprzednia katalogowa původní běžná prp vechi eredeti eski liste_fiyatı piyasa
		старая было без_скидки стара_ціна 参考価格 希望小売価格 原價 原价 市價 市场价 建議售價 定價 소비자가`,
	perUnit: `unit_price per_kg per_litre per_liter per_0 price_per grundpreis 0_kg_= 0_l_= 0_liter_= 0_g_= 0_ml_= au_kilo au_kg au_litre al_kg al_litro por_kg por_litro za_kg за_кг`,
	instalment: `payments instalment* installment* monthly per_month as_low_as financ* pay_in 0_x 0_× x_0_de raten monatlich* mtl finanzierung* mensualité* 0_fois 0_rate rata rate_da rate_de
		cuotas meses parcela* prestaç* termijnen raty rat taksit* aylık рассрочк* кредит* в_месяц emi 月々 分割 分期 每期 할부`,
	saving: `save saving* discount_of cashback earn rebate deposit sparen spar ersparnis rabatt pfand économi* economi* remise réduction dont éco éco_part* risparmi* sconto ahorr* descuento poupa* desconto
		bespaar korting oszczędz* ušetří* sleva prihran* kazanç экономия выгода скидка бонус* 割引 節省 节省 現省 折抵 立减 적립`,
	delivery: `shipping delivery postage p_&_p freight versand* lieferung livraison frais_de_port expédition spedizione consegna envío envio portes frete entrega verzend* bezorg*
		frakt fragt dostaw* wysyłk* doprava poštovné livrare transport dostava poštnina szállítás* kargo доставк* 送料 配送料 運費 运费 배송비`,
	threshold: `over above orders spend minimum under up_to subtotal cart basket bag bestellwert einkaufswert warenkorb d_achat* panier supérieur* superior* ordini carrello pedidos compras carrito carrinho
		boven winkelwagen powyżej koszyk nad košík peste üzeri sepet* свыше заказ* корзин* 滿 满 購物車`,
	conditional: `member* club with_code with_coupon with_card subscribe subscription trade_in warranty protection insurance gift_wrap* gift_card 0_or_more 0_+ used import estimate maximum_bid
		mitglied* gutschein* garantie gebraucht adhérent* fidélité d_occasion usato usati garanzia socio* garantía по_карте 会員 會員 会员`,
	beforeTax: untaxed,
	withTax:   taxed,
	gratis:    `free gratis gratuit* kostenlos* darmow* zdarma бесплатн* ücretsiz 無料 免運 包邮`,
})

// trailers are the words that say what the amount just before them is.
var trailers = newLexicon(false, map[cue]string{
	perUnit: `/_kg /_g /_l /_lt /_ml /_cl /_0 /_m /_m² /_lb /_oz /_fl /_ounce /_count /_litre /_liter /_litro /_kilo* /_meter /_metre /_sq /_unité /_unità /_wash /_кг /_л
		per_kg per_kilo* per_0 per_litre per_liter per_lb per_oz per_ounce per_wash pro_kg pro_0 pro_liter je_kg je_0 le_kg le_kilo le_litre au_kg al_kg al_litro el_kg por_kg za_kg za_0 за_0`,
	instalment: `/_mo /_month* /_mth /_wk /_week /_monat /_mois /_mes /_mês /_mese /_maand /_mnd /_mån /_md /_kk /_mies* /_měs* /_lună /_luna /_mēn* /_kuu* /_ay /_мес* /_月 /_期 per_month a_month monthly per_week p_/_m pm
		mtl monatlich im_monat pro_monat par_mois al_mes al_mese por_mês per_maand miesięcznie měsíčně lunar mēnesī kuus в_месяц x_0 ×_0 sem_juros sin_interés`,
	saving:          `off cashback discount savings in_savings coupon voucher credit gift_card rabatt sparen gespart günstiger gutschein pfand de_réduction de_remise d_économie d_éco* offerts di_sconto de_descuento de_desconto korting taniej indirim 引き 割引 折價券`,
	delivery:        `shipping delivery postage p_&_p for_shipping standard_shipping versand versandkosten de_livraison de_frais livraison di_spedizione spedizione de_envío de_frete verzendkosten`,
	threshold:       `or_more and_over and_up &_above minimum d_achat* bestellwert einkaufswert ve_üzeri üzeri 以上 免運 이상`,
	former | struck: `rrp msrp uvp`,
	beforeTax:       untaxed + ` +_vat plus_vat +_gst +_iva +_kdv +_tva +_áfa +_税 zzgl_mwst zzgl_0_% zzgl_ust`,
	withTax:         taxed + ` inc incl* inkl*`,
})
