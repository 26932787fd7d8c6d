package spec

import "slices"

func software() *Category {
	licence := &Kind{Name: "licence", Family: Licence, Firm: true, Alone: Changes}
	return &Category{
		Name:  "software",
		signs: "software|antivirus|license|licence|subscription",
		rules: slices.Concat(
			named(licence, "upgrade=upg=upgr=upsell, academic=acad=education=educational=student and teacher=student teacher"),
			named(&Kind{Name: "platform", Family: Licence, Firm: true}, "mac=macintosh=macos, windows=win"),
			on("#1-100 (user|users|device|devices), # (user|users|device|devices|seat|seats|pcs) (license|licence)", amount(&Kind{Name: "users", Family: Licence, Firm: true, Alone: Selects}, 1)),
			on("# (year|years|yr|month|months) (warranty|guarantee)"),
			on("#1-5 (year|yr)", amount(term, 12)),
			on("#1-36 (month|months)", amount(term, 1)),
		),
	}
}

var term = &Kind{Name: "term", Family: Licence, Alone: Selects}
