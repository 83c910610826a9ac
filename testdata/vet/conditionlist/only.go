package conditionlist

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

func onlyEntry(job *batchv1.Job) bool {
	return len(job.Status.Conditions) == 1 && job.Status.Conditions[0].Type == batchv1.JobComplete
}

// Making a set puts no list in order.
func afterASet(job *batchv1.Job) bool {
	ends := sets.New(batchv1.JobComplete, batchv1.JobFailed)
	return ends.Has(job.Status.Conditions[0].Type) // want "picks a condition by its position"
}
