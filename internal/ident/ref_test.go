package ident

import "testing"

func TestSpellingsThatMayBeOneResource(t *testing.T) {
	for _, same := range [][]string{{"55", "055", "#55", " 0055 "}, {"B20", "#b20", "B-020", "B2\u200b0", "20"}, {"order-1042", "Order 001042"},
		{"order-6001", "6,001", "order 60 01", "6-001", "６００１"}, {"2031-001", "2031-1", "2031001"}} {
		for _, text := range same {
			if a, b := RefOf(text), RefOf(same[0]); !a.Like(b, true) || a.Stem() != b.Stem() {
				t.Errorf("%q is not like %q, or is filed elsewhere", text, same[0])
			}
		}
	}
	for a, b := range map[string]string{"55": "550", "105": "15", "6001": "61", "A1": "B1", "#": "-"} {
		if RefOf(a).Like(RefOf(b), true) {
			t.Errorf("%q is like %q", a, b)
		}
	}
}

func TestUncheckedReferencesWithTheSameNumbersMayBeOne(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"ORD-1042", "1042"}: true, {"ORD-1042", "order #01042"}: true, {"ORD-10-42", "1042"}: true, {"Gold", "gold"}: true,
		{"ORD-1042", "1043"}: false, {"ORD-1042", "104"}: false, {"gold", "silver"}: false, {"gold", "gold 1"}: false,
	} {
		if RefOf(pair[0]).Like(RefOf(pair[1]), false) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
