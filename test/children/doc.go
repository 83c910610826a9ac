// Package children tests the generated child writer from outside, on a real API server.
package children

//go:generate statusgen -out ./status -children -quiet
