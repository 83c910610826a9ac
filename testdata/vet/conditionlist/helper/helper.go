// Package helper works on conditions for other packages.
package helper

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Add leaves the search to its callers.
func Add(conditions *[]metav1.Condition, c metav1.Condition) {
	*conditions = append(*conditions, c)
}

func Describe(c *metav1.Condition) string { return c.Reason }

func IsTrue(c *metav1.Condition) bool { return c != nil && c.Status == metav1.ConditionTrue }

func Retract(c *metav1.Condition) { c.Status = metav1.ConditionFalse }
