package conditionlist

import (
	api "example.com/vet/conditionapi"
)

func blind(c *api.Cluster) {
	c.Status.Conditions = append(c.Status.Conditions, ready()) // want "with no search for its type"
}
