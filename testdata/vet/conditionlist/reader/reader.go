// Package reader only reads conditions, so it cannot know their order.
package reader

import api "example.com/vet/conditionapi"

func Reason(c *api.Cluster) string {
	return c.Status.Conditions[len(c.Status.Conditions)-1].Reason // want "picks a condition by its position"
}
