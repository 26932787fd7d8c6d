package spec_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lowtide/shared/spec"
)

func veto(a, b spec.Sheet) string {
	comparison := spec.Compare(&a, &b)
	if finding := comparison.Veto(false); finding != nil {
		return comparison.Describe(finding)
	}
	return ""
}

func title(text string) spec.Sheet { return spec.Read(text, "", nil) }

func TestConflictsVeto(t *testing.T) {
	for _, c := range [][3]string{
		{"Phone 8GB 128GB", "Phone 8GB 256GB", "capacity differs: 8gb, 128gb against 8gb, 256gb"},
		{"Kettle Rose Gold", "Kettle Gold", "colour differs: rose gold against gold"},
		{"Cola 6 x 330ml", "Cola 330 ml, pack of 12", "pack size differs: 6 x 330ml against pack of 12"},
		{"Speaker 2nd gen", "Speaker Mark III", "generation differs: 2nd gen against mark iii"},
		{"Core i7-14700K", "Core i7-14700KF", "processor differs: core i7-14700k against core i7-14700kf"},
		{"Ryzen 9 9900X", "Core i9-9900X", "chip maker differs: ryzen 9 9900x against core i9-9900x"},
		{"Blue 1TB 2.5\" SSD", "Blue 1TB M.2 2280 SSD", "form factor differs: 2.5 inch against m-2 2280"},
		{"Zotac Twin Edge RTX 4070", "Zotac Twin Edge RTX4070 Ti", "graphics chip differs: rtx 4070 against rtx4070 ti"},
		{"Fury DDR5 32GB (2x16GB)", "Fury DDR5 1x32GB", "modules differs: 2x16gb against 1x32gb"},
		{"Kraken 240mm AIO cooler", "Kraken 360 mm AIO cooler", "size differs: 240mm against 360 mm"},
		{"NV2 M.2-2280 SSD", "NV2 M.2 2230 SSD", "form factor differs: m-2-2280 against m-2 2230"},
		{"Focus 650W Gold PSU", "Focus 650W 80+ Bronze PSU", "efficiency rating differs: gold against 80 plus bronze"},
		{"Shield Antivirus 3 devices", "Shield Antivirus 5 User Licence", "users differs: 3 devices against 5 user licence"},
		{"Fleece jacket M", "Fleece jacket, Large", "size differs: m against large"},
	} {
		assert.Equal(t, c[2], veto(title(c[0]), title(c[1])))
	}
}

func TestOtherNotationsAgree(t *testing.T) {
	for _, c := range [][2]string{
		{"SSD 2TB", "SSD 2000 GB"}, {"SSD 1TB", "SSD 1024GB"}, {`TV 55"`, "TV 139 cm"}, {"Perfume 100ml", "Perfume 3.4 fl oz"},
		{"Kettle grey", "Kettle Grau"}, {"RAM DDR5-6000 2x16GB", "RAM 32GB DDR5 6000 MT/s"}, {"Batteries 24 pack", "Batteries 24 count"},
		{"Phone, used", "Phone (Refurbished)"}, {"Cheese 1 lb", "Cheese 454 g"}, {"Peanut butter 16 oz", "Peanut butter 454 g"},
	} {
		a, b := title(c[0]), title(c[1])
		comparison := spec.Compare(&a, &b)
		assert.Nil(t, comparison.Veto(false), c)
		assert.Nil(t, comparison.Doubt(false), c)
	}
}

func TestAttributesCountAsTitlesDo(t *testing.T) {
	with := func(name, value string) spec.Sheet { return spec.Read("Trail top", "", map[string]string{name: value}) }
	assert.Equal(t, "colour differs: Seafoam against navy", veto(with("color", "Seafoam"), title("Trail top navy")))
	assert.Equal(t, "size differs: XL against S", veto(with("size", "XL"), with("size", "S")))
	assert.Equal(t, "size differs: 32B against 32C", veto(with("size", "32B"), with("size", "32C")))
	assert.Equal(t, "flavor differs: Lime against Mango", veto(with("flavor", "Lime"), with("flavor", "Mango")))
	assert.Empty(t, veto(with("size", "M"), with("size", "Medium")))
	assert.Empty(t, veto(with("color", "Gray"), title("Trail top, grey")))
}

func TestACategorysFillerIsNoPartOfTheName(t *testing.T) {
	for text, want := range map[string]string{
		"Zotac Trinity RTX 4070 GPU, HDMI, DisplayPort, core clock": "zotac trinity",
		"Fizzo Soda Pop, soft drinks, pouch":                        "fizzo",
	} {
		sheet := title(text)
		var name []string
		for i, atom := range sheet.Title.Atoms {
			if sheet.Roles[i] != spec.Filler && (sheet.Roles[i] != spec.Stated || sheet.States(i, spec.Accessory)) {
				name = append(name, atom.Text)
			}
		}
		assert.Equal(t, want, strings.Join(name, " "))
	}
}
