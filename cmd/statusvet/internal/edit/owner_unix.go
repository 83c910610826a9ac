//go:build unix

package edit

import (
	"os"
	"syscall"
)

// keepOwner keeps a run as root, as in a container, from taking the user's files.
func keepOwner(f *os.File, original os.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
