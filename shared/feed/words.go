package feed

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"lowtide/shared/offer"
)

// meaning is a value with the words for it, as key gives them: whole texts, and parts of a text.
type meaning[T any] struct {
	value        T
	whole, parts string
}

// The first meaning that fits counts, so "not available" comes before "available".
var (
	availabilities = []meaning[offer.Availability]{
		{offer.Preorder, "", "preorder presale comingsoon vorbestell precommande preventa preordin предзаказ 予約"},
		{offer.Backorder, "notify", "backorder availablefororder availabletoorder madetoorder onorder specialorder availablesoon availablefrom availableagain instocksoon backsoon nachbestell surcommande naobjednavku подзаказ 取り寄せ"},
		{offer.QuoteOnly, "", "quoteonly"},
		{offer.OutOfStock, "no n false f nein non nee ne nie нет out oos sold pending inactive なし 無 falsch faux",
			`outofstock soldout nostock notin nonein noneavail notavail notyetavail notcurrently unavail nolonger discontinued markassold ausverkauft vergriffen nicht rupture epuise indisponi
			nondisponi nodisponi pasdisponi pasenstock horsstock agotado sinstock esaurito esgotado uitverkocht niet niedostep brak vyprodano neni nedostup нетв
			naodisponi naoestadisponi noestadisponi plusdisponi piudisponi nieje невналичии
			在庫なし 在庫切れ 売り切れ 品切れ`},
		{offer.InStock, "yes y true t ja oui si sim ano tak да in あり 有 wahr vrai active sofort immediate immediately",
			`instock available limited lowstock onlineonly lieferbar verfugbar auflager lagernd vorratig enstock disponi opvoorraad leverbaar dostepn
			skladem skladom вналичии 在庫あり`},
	}
	conditions = []meaning[offer.Condition]{
		{offer.Refurbished, "", "refurb grade renewed remanufactured recondition generaluberholt reacondicionado ricondizionato repasovan"},
		{offer.New, "unused neverused", ""},
		{offer.Used, "good verygood fair acceptable excellent бу bazar", `used preowned secondhand likenew asnew nearlynew almostnew notnew newother withdefect openbox damaged gebraucht wieneu neuwertig bware
			occasion commeneuf usado usato gebruikt tweedehands uzywan pouzit rozbalen reduction showcase 中古`},
		{offer.New, "neu neuware neuf nuevo nuovo novo nieuw nowy nove novy ny новыи 新品", "new"},
	}
)

// glossary remembers what each text meant, as a file repeats a handful of them.
type glossary[T ~string] map[string]T

func (g glossary[T]) lookUp(text string, read func(string) T) T {
	found, known := g[text]
	if known || len(text) > longestName {
		return found
	}
	if found = read(text); len(g) < 10_000 {
		g[strings.Clone(text)] = found
	}
	return found
}

func meaningOf[T ~string](text string, meanings []meaning[T]) T {
	word := key(text)
	for _, meaning := range meanings {
		if strings.Contains(" "+meaning.whole+" ", " "+word+" ") && word != "" || containsAny(word, splitNames(meaning.parts)) {
			return meaning.value
		}
	}
	return ""
}

// readAvailability goes by the file's word for it, else by the number in stock. A word that is not
// known, here or as a condition, is given the meaning that keeps the offer from being the best.
func (r *rowReader) readAvailability() offer.Availability {
	text := r.entry.text(availability)
	if isPlaceholder(text) {
		text = r.entry.text(quantity)
	}
	if isPlaceholder(text) {
		return ""
	}
	if count, ok := parseCount(text); ok {
		if count > 0 {
			return offer.InStock
		}
		return offer.OutOfStock
	}
	if found := r.availabilities.lookUp(text, availabilityOf); found != "" {
		return found
	}
	r.warn("unknown_availability", "the availability %.60q is not known, so the product counts as out of stock; write in_stock, out_of_stock, preorder or backorder", text)
	return offer.OutOfStock
}

func availabilityOf(text string) offer.Availability {
	return cmp.Or(byLeadTime(text), meaningOf(text, availabilities))
}

// leadTime matches a whole text such as "2-3 days" or "Ships within 24h".
var leadTime = regexp.MustCompile(`(?i)^(?:(?:usually|available|lieferbar|ships|dispatch(?:ed)?|delivery|lieferzeit|versandfertig|expédié|in|within|sous|en|ca)[.:]? )*` +
	`(?:\d+ ?(?:-|–|to|bis|à) ?)?(\d+) ?(?:working |business )?(?:(h|hrs?|hours?|stunden|heures)|days?|(?:werk)?tagen?|jours?|días|giorni|(?:werk)?dagen|(weeks?|wochen?|semaines?))$`)

// byLeadTime takes what is sent within a week to be in stock.
func byLeadTime(text string) offer.Availability {
	parts := leadTime.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	week := 7
	if parts[2] != "" {
		week = 7 * 24
	} else if parts[3] != "" {
		week = 1
	}
	if count, _ := strconv.Atoi(parts[1]); count > week {
		return offer.Backorder
	}
	return offer.InStock
}

// parseCount reads a number in stock, such as "12", "0,00", "-1", "10+" or "0 in stock".
func parseCount(text string) (float64, bool) {
	if text == "" || text[0] > '>' {
		return 0, false
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(text, "<> "), " ")
	count, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(first, "+"), ",", ""), 64)
	return count, err == nil && (rest == "" || count == 0 && !leadTime.MatchString(text))
}

func (r *rowReader) readCondition() offer.Condition {
	text := r.entry.text(condition)
	if isPlaceholder(text) {
		return ""
	}
	if found := r.conditions.lookUp(text, conditionOf); found != "" {
		return found
	}
	r.warn("unknown_condition", "the condition %.60q is not known, so the product counts as used; write new, used or refurbished", text)
	return offer.Used
}

func conditionOf(text string) offer.Condition { return meaningOf(text, conditions) }
