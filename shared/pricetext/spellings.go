package pricetext

// spellings lists currencies and the ways they are written besides their codes, in lower case and
// with _ for a space. Where a spelling fits several, the one listed first is the likeliest.
const spellings = `
USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP UYU BRL DOP JMD TTD BBD BSD BZD BMD BND FJD GYD KYD LRD NAD SBD SRD XCD CUP CVE MOP: $
USD CAD AUD NZD SGD HKD TWD JMD TTD: dollar dollars
MXN ARS CLP COP UYU DOP PHP: peso pesos
GBP EGP GIP FKP SHP LBP SYP SSP: £ ₤ pound pounds
JPY CNY: ¥ ￥
SEK NOK DKK ISK: kr kr. kronor kroner krona krone
CHF XOF XAF XPF KMF DJF GNF RWF BIF CDF: fr fr. franc francs
INR PKR LKR NPR MUR SCR: rs rs. ₨ re rupee rupees
USD: us$ us_$ $us $_us u$s u$d
EUR: € euro euros eura eur. евро ευρώ
CAD: ca$ ca_$ c$ c_$ can$ cdn$ cad$ $ca $_ca
AUD: au$ au_$ a$
NZD: nz$ nz_$
MXN: mx$ mex$ mxn$
SGD: s$ sg$
HKD: hk$ hk_$
TWD: nt$ nt_$ ntd
BRL: r$ real reais
ARS: ar$
CLP: cl$
COP: col$
UYU: $u
DOP: rd$
JMD: j$
TTD: tt$
NAD: n$
NIO: c$
JPY: 円 yen jp¥
CNY: 圆 yuan rmb cn¥ 人民币
CNY TWD HKD: 元
KRW: ₩ ￦ 원 won
CHF: sfr sfr. franken
SEK: skr
DKK: dkr dkr.
NOK: nkr
CZK: kč kc korun
PLN: zł zł. zl złotych złoty
HUF: ft ft. forint
RON MDL: lei leu
BGN: лв лв. лева lv lv.
RUB: ₽ rur
RUB BYN: руб руб. р р. рубль рубля рублей rbl ruble rubles rouble roubles
BYN: б.р б.р. бел._руб бел._руб.
BYN ETB: br
UAH: ₴ грн грн. гривень гривен hrn
KZT: ₸ тг тг. тенге
TRY: ₺ tl lira
RSD: дин дин. din din.
MKD: ден ден.
BAM: km км
ALL: lek lekë
GEL: ₾ ლ ლარი lari
AMD: ֏ դր դր. dram
AZN: ₼ manat
UZS: so'm soʻm сум
KGS UZS: som сом
INR: ₹ रु रु.
BDT: ৳ tk tk.
IDR: rp rp. rupiah
MYR: rm ringgit
THB: ฿ บาท baht
VND: ₫ đ vnđ dong đồng
PHP: ₱
LAK: ₭
KHR: ៛
MNT: ₮
MVR RWF: rf
AFN: ؋
ILS: ₪ nis ש"ח ש״ח shekel shekels
AED: د.إ
AED MAD: درهم dh dhs dirham dirhams
MAD: د.م د.م.
SAR: ر.س ر.س. sr
SAR QAR OMR IRR YER: ريال ریال ﷼ riyal rial
QAR: ر.ق ر.ق. qr
OMR: ر.ع ر.ع. ro
KWD: د.ك د.ك. kd k.d.
BHD: د.ب د.ب. .د.ب bd
JOD: د.أ د.ا jd دينار_أردني
TND: د.ت dt
DZD: دج د.ج
LYD: ل.د
IQD: د.ع
KWD BHD JOD TND DZD LYD IQD RSD: دينار dinar dinars
EGP: e£ ج.م ج.م. جنيه l.e. l.e
SDG: ج.س
ZAR: r rand
NGN: ₦ naira
GHS: ₵ gh₵ gh¢
KES: ksh ksh. kshs
TZS: tsh
UGX: ush
XAF XOF: fcfa cfa f_cfa
DJF: fdj
MGA: ar
ERN: nfk ናቕፋ
MRU: um
STN: db
VUV: vt
AWG: ƒ
PEN: s/ s/. soles
BOB VES: bs bs.
PYG: ₲ gs gs.
CRC: ₡
GTQ: q
`
