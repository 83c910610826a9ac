//go:build go1.24

// Package quiet wraps controller-runtime's client, so that an operator sends no
// write that changes nothing, and meets no status conflict over someone's edit
// to the spec or metadata.
//
//	mgr, err := ctrl.NewManager(config, ctrl.Options{NewClient: quiet.NewClient})
//
// No call site changes, but calls behave differently in three ways:
//
//   - Get and List show this client's own writes before the cache does.
//   - An update, patch or apply may return nil without a request, and so without
//     admission or an audit entry, when the cache shows that it would change
//     nothing. A change that the cache has yet to show is left to the next reconcile.
//   - Status().Update succeeds although the spec or metadata changed, or deletion
//     began, since the caller's read. It is a lock on the status alone, unless
//     [WithoutStatusRetry] is given.
//
// # Reading the code
//
// Every write goes through write.go. One is left out (skip.go) only if the
// wrapped client's read shows all of this client's writes to the object
// (history.go), and either the status is the one that was read (served.go) or
// the server has shown the same request to change nothing (lessons.go). read.go
// lays the server's answers (answers.go) over older reads, and retry.go sends a
// status again after a conflict. Whatever cannot be told is passed on.
package quiet
