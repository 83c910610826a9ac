//go:build !unix

package edit

import "os"

func keepOwner(*os.File, os.FileInfo) {}
