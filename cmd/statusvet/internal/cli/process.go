package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/pprof"

	"golang.org/x/term"
)

// tuneCollector trades some memory for less collecting, unless the user has
// chosen otherwise.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(3 << 30)
	}
}

// profile starts the profiles that o asks for. The result writes them.
func profile(o *options) (finish func() error, err error) {
	var cpu, memory bytes.Buffer
	if o.cpuProfile != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return nil, err
		}
	}
	return func() (err error) {
		if o.cpuProfile != "" {
			pprof.StopCPUProfile()
			err = os.WriteFile(o.cpuProfile, cpu.Bytes(), 0o666)
		}
		if o.memProfile != "" {
			err = errors.Join(err, pprof.WriteHeapProfile(&memory), os.WriteFile(o.memProfile, memory.Bytes(), 0o666))
		}
		return err
	}, nil
}

func isTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func wantsColour(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == ""
}

// showProgress replaces the last line of a terminal. It is silent elsewhere.
func showProgress(text string) {
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, "\r\x1b[K"+text)
	}
}
