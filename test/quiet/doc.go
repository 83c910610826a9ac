// Package quiet tests the generated quiet client from outside, on a real API server.
package quiet

//go:generate statusgen -out ./status -quiet ./api/v1
