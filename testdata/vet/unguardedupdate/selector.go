package unguardedupdate

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	batchclient "k8s.io/client-go/kubernetes/typed/batch/v1"
)

func MarkProcessed(ctx context.Context, jobs batchclient.JobInterface) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		pending, _ := jobs.List(ctx, metav1.ListOptions{LabelSelector: "state!=processed"})
		for _, job := range pending.Items {
			job.Labels["state"] = "processed"
			_, _ = jobs.Update(ctx, &job, metav1.UpdateOptions{}) // strict "no test"
		}
	}, time.Minute)
}
