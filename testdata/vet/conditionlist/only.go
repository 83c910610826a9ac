package conditionlist

import batchv1 "k8s.io/api/batch/v1"

func onlyEntry(job *batchv1.Job) bool {
	return len(job.Status.Conditions) == 1 && job.Status.Conditions[0].Type == batchv1.JobComplete
}
