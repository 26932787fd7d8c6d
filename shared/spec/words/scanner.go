package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type scanner struct {
	in    string
	out   []byte
	atoms []Atom
	gap   Gap
	// dotted is whether the last hyphen was a dot.
	dotted bool
}

func (s *scanner) next() {
	r, size := utf8.DecodeRuneInString(s.in)
	switch {
	case r == ' ':
		s.in, s.gap = s.in[1:], max(s.gap, Space)
	case isDigit(r):
		s.number()
	case isLetter(r):
		word := s.take(isLetter)
		if word == "w" && s.gap >= Space && strings.HasPrefix(s.in, "/") && !s.afterNumber() {
			word = "with"
		}
		s.emit(word, false)
	default:
		s.in = s.in[size:]
		s.symbol(r)
	}
}

func (s *scanner) take(belongs func(rune) bool) string {
	rest := strings.TrimLeftFunc(s.in, belongs)
	run := s.in[:len(s.in)-len(rest)]
	s.in = rest
	return run
}

func (s *scanner) emit(text string, number bool) {
	s.atoms = append(s.atoms, Atom{Gap: s.gap, Number: number, At: len(s.out)})
	s.out = append(s.out, text...)
	s.gap = Glued
}

func (s *scanner) emitWord(text string) {
	s.gap = max(s.gap, Space)
	s.emit(text, false)
	s.gap = Space
}

func (s *scanner) afterNumber() bool { return len(s.atoms) > 0 && s.atoms[len(s.atoms)-1].Number }

// number writes 1,000 as 1000, 2,50 as 2.5 and 3.0 as 3. In 00.10624.08 the dots are hyphens.
func (s *scanner) number() {
	dotted, inCode := s.gap == Hyphen && s.dotted, s.gap == Glued
	s.emit(s.take(isDigit), true)
	if strings.HasPrefix(s.in, " .") {
		s.in = s.in[1:]
	}
	if dotted || s.in == "" || s.in[0] != '.' && s.in[0] != ',' {
		return
	}
	rest := strings.TrimLeftFunc(s.in[1:], isDigit)
	digits := s.in[1 : len(s.in)-len(rest)]
	switch {
	case digits == "" || len(digits) > 3 || inCode && len(digits) > 1 || len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1])):
		return
	case s.in[0] == ',' && len(digits) == 3:
		s.out = append(s.out, digits...)
	case strings.Trim(digits, "0") != "":
		s.out = append(append(s.out, '.'), strings.TrimRight(digits, "0")...)
	}
	s.in = rest
}

func (s *scanner) symbol(r rune) {
	following, _ := utf8.DecodeRuneInString(s.in)
	inWord := s.gap == Glued && (isDigit(following) || isLetter(following))
	switch {
	case r == '"' && following == '@': // a language tag, as in "Camera"@en-GB
		s.take(func(r rune) bool { return r == '@' || r == '-' || isLetter(r) })
		s.gap = Break
	case (r == '"' || r == '\'' && following == '\'') && s.afterMeasurable():
		s.emitWord("inch")
	case r == '\'' && inWord && following == 's':
		s.out, s.in = append(s.out, 's'), s.in[1:]
	case r == '+':
		s.plus(following, inWord)
	case r == '&':
		s.emitWord("and")
	case r == '%':
		s.emitWord("percent")
	case inWord && strings.ContainsRune("-._'", r):
		s.gap, s.dotted = Hyphen, r == '.'
	case r == '\\':
	case r == '/' || r == '.' || r == '\'' || unicode.IsSpace(r):
		s.gap = max(s.gap, Space)
	default:
		s.gap = Break
	}
}

// plus tells "S24+" from "camera + lens", and both from "A++" and "8GB+256GB".
func (s *scanner) plus(following rune, inWord bool) {
	switch {
	case following == '+':
		s.take(func(r rune) bool { return r == '+' })
	case s.gap >= Space:
		s.emitWord("+")
	case !inWord && string(s.out[s.atoms[len(s.atoms)-1].At:]) != "a":
		s.emitWord("plus")
	}
	s.gap = max(s.gap, Space)
}

// afterMeasurable reports whether a quotation mark here can mean inches.
func (s *scanner) afterMeasurable() bool {
	if !s.afterNumber() || s.gap > Space {
		return false
	}
	last := s.atoms[len(s.atoms)-1]
	whole, _, _ := strings.Cut(string(s.out[last.At:]), ".")
	return last.Gap >= Space && (len(whole) < 3 || len(whole) == 3 && whole < "130")
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r))
}
