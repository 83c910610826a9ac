package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// Write stores all the changes or none. Each file is written beside its place
// and renamed into it, so that even a killed process leaves none half written.
func (c Changes) Write() error {
	// Writing takes milliseconds. An interrupt meanwhile would split a fix that
	// spans files, so it is ignored.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(interrupts)

	files := c.Files()
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			_ = os.Remove(d.path) // gone already, if it was renamed
		}
	}()
	for _, file := range files {
		d, err := newDraft(file, c.before[file], c.after[file])
		if err != nil {
			return fmt.Errorf("changed nothing, because %s cannot be written: %w", file, err)
		}
		drafts = append(drafts, d)
	}
	for i, d := range drafts {
		if err := os.Rename(d.path, d.target); err != nil {
			return errors.Join(fmt.Errorf("undoing all changes, because %s cannot be written: %w", files[i], err), c.undo(files[:i]))
		}
	}
	return nil
}

func (c Changes) undo(files []string) error {
	var errs []error
	for _, file := range files {
		if c.before[file] == nil {
			errs = append(errs, os.Remove(file))
			continue
		}
		d, err := newDraft(file, c.after[file], c.before[file])
		if err == nil {
			err = os.Rename(d.path, d.target)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s stays changed: %w", file, err))
		}
	}
	return errors.Join(errs...)
}

// A draft is a finished file that is yet to be renamed to its target.
type draft struct{ path, target string }

// newDraft expects no file if expected is nil.
func newDraft(file string, expected, text []byte) (draft, error) {
	if expected == nil {
		if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
			return draft{}, cmp.Or(err, errors.New("it is there already"))
		}
		dir, err := os.Stat(filepath.Dir(file))
		if err != nil {
			return draft{}, err
		}
		return writeDraft(file, text, dir, dir.Mode().Perm()&0o666)
	}
	target, err := filepath.EvalSymlinks(file) // replace the file, not a link to it
	if err != nil {
		return draft{}, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return draft{}, err
	}
	if info.Mode()&0o222 == 0 {
		return draft{}, errors.New("it is read-only")
	}
	current, err := os.ReadFile(target)
	if err != nil {
		return draft{}, err
	}
	if !bytes.Equal(current, expected) {
		return draft{}, errors.New("it changed while it was being analysed")
	}
	return writeDraft(target, text, info, info.Mode())
}

func writeDraft(target string, text []byte, owner fs.FileInfo, mode fs.FileMode) (draft, error) {
	f, err := os.CreateTemp(filepath.Dir(target), ".statusvet-*") // the go command ignores such names
	if err != nil {
		return draft{}, err
	}
	keepOwner(f, owner)
	_, err = f.Write(text)
	if err := errors.Join(err, f.Chmod(mode), f.Sync(), f.Close()); err != nil {
		return draft{}, errors.Join(err, os.Remove(f.Name()))
	}
	return draft{path: f.Name(), target: target}, nil
}
