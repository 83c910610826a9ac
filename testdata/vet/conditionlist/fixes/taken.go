package fixes

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func nameTaken(conditions *[]metav1.Condition, meta metav1.Condition) {
	*conditions = append(*conditions, meta) // want "with no search for its type"
}
