package load

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
)

// writeOverlay puts overlay into dir in the form of the go command's -overlay
// flag, and returns the flag.
func writeOverlay(dir string, overlay map[string][]byte) (string, error) {
	replace := map[string]string{}
	for file, text := range overlay {
		replace[file] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[file], text, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return "-overlay=" + name, os.WriteFile(name, index, 0o600)
}
