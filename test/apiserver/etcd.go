package apiserver

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Backup copies etcd's data. The function that it returns starts a second server
// on the copy, which is the first as a restore would leave it.
func Backup(t testing.TB) (restore func() *rest.Config) {
	t.Helper()
	data := filepath.Join(t.TempDir(), "etcd")
	Must(t, os.CopyFS(data, os.DirFS(env.ControlPlane.Etcd.DataDir)))
	return func() *rest.Config {
		t.Helper()
		restored := newEnvironment()
		restored.ControlPlane.Etcd = &envtest.Etcd{DataDir: data}
		config, err := restored.Start()
		t.Cleanup(func() { Must(t, restored.Stop()) })
		Must(t, err)
		return config
	}
}

// keyValue is a request or a result of etcd's JSON gateway.
type keyValue struct {
	Key      []byte `json:"key"`
	Value    []byte `json:"value,omitempty"`
	Revision string `json:"revision,omitempty"`
}

// Rewind gives a key in etcd the value that it had at a recent resourceVersion,
// and returns the resourceVersion under which it now has it.
func Rewind(t testing.TB, key, version string) string {
	t.Helper()
	var answer struct {
		Header struct{ Revision string }
		KVs    []keyValue
	}
	call := func(method string, request keyValue) {
		body, err := json.Marshal(request)
		Must(t, err)
		resp, err := http.Post(env.ControlPlane.Etcd.URL.JoinPath("v3/kv", method).String(), "application/json", bytes.NewReader(body))
		Must(t, err)
		Must(t, json.NewDecoder(resp.Body).Decode(&answer))
		Must(t, resp.Body.Close())
		if resp.StatusCode != http.StatusOK || len(answer.KVs) != 1 {
			t.Fatalf("etcd's %s of %s at %s: %s, %d values", method, key, version, resp.Status, len(answer.KVs))
		}
	}
	call("range", keyValue{Key: []byte(key), Revision: version})
	call("put", keyValue{Key: []byte(key), Value: answer.KVs[0].Value})
	return answer.Header.Revision
}
