package cachemutation

import "example.com/vet/cachemutation/namesake"

func (c *controller) sameFileAndLineAsASuppression() {
	w, _ := c.lister.Get("a")
	namesake.Reset(w) // want "Reset changes w at helper.go:24"
}
