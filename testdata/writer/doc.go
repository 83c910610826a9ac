// Package writer tests the generated status writer from outside, on a real API
// server and through both clients.
package writer

//go:generate statusgen -out ./status ./api/v1
