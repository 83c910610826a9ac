package fixes

func (r *Reconciler) withoutImport() {
	r.cluster.Status.Conditions = append(r.cluster.Status.Conditions, r.ready) // want "with no search for its type"
}
