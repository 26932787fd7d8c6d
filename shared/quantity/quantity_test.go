package quantity_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/quantity"
)

func TestOnlyAQuantityBeyondDoubtCounts(t *testing.T) {
	for title, want := range map[string]string{
		"Coffee Beans 500g": "0.500 kg", "Olive Oil 0,75 l": "0.750 l", "Cola 6 x 330 ml": "1.980 l", "Cola 6x330ml": "1.980 l",
		"Cola 330ml x 24": "7.920 l", "Rice 1,000 g": "1.000 kg", "Rice 1.500 kg": "1.500 kg", "Dog Food, 2 lb (Pack of 3)": "2.722 kg",
		"Ground Coffee 12 oz (340 g)": "0.340 kg", "Shampoo 12 fl oz": "0.355 l", "AA Batteries 8-Pack": "8.000 item", "Tea 80 Bags 250 g": "80.000 item",
		"Glass Kettle 1.7 L": "", "Coffee Maker 1.2 L": "", "Washer 8 kg": "", "Phone 5G 128GB": "", "Protein Powder 1 kg, 25 g a serving": "",
		"Cheese 1/2 lb": "", "Coffee 0 g": "", "Wipes 3 Pack 80 Count": "", "Memory 2 x 16 GB": "", "Lamp 1 pack": "", "Cola 2 pack 6 x 330 ml": "",
	} {
		got := ""
		if q, known := quantity.Of(title, "", ""); known {
			got = q.Amount.FloatString(3) + " " + string(q.Unit)
		}
		assert.Equal(t, want, got, title)
	}
	_, known := quantity.Of("Morning Blend", "250 g", "Groceries")
	assert.True(t, known)
}
