package cachemutation

import (
	"fmt"

	"example.com/vet/cachemutation/namesake"
)

func (c *controller) sameFileAndLineAsASuppression() {
	w, _ := c.lister.Get("a")
	namesake.Reset(w) // want `Reset changes w at cachemutation/namesake/helper.go:24`
}

type decoder struct{ result string }

// Decode reads its argument, unlike a codec's.
func (d *decoder) Decode(input any) error {
	d.result = fmt.Sprint(input)
	return nil
}

func (c *controller) namesakeOfADecoder(d *decoder) error {
	w, _ := c.lister.Get("a")
	return d.Decode(w)
}
