// Vetinject measures how many planted faults statusvet finds.
//
//	vetinject -statusvet PROGRAM [flags] DIR...
//
// It copies each directory, which holds an operator's module, and plants one
// fault at a time in the copy. It prints a line for each fault and a table by
// rule. A fault is found if its rule reports more than it did before.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"time"
)

type options struct {
	statusvet  string
	kinds      *regexp.Regexp
	most       int
	seed       uint64
	show, list bool
	timeout    time.Duration
}

func main() {
	o := options{kinds: regexp.MustCompile("")}
	flag.StringVar(&o.statusvet, "statusvet", "statusvet", "the `program` to measure")
	flag.Func("kinds", "plant only faults whose kind or rule matches this `regexp`", func(text string) (err error) {
		o.kinds, err = regexp.Compile(text)
		return err
	})
	flag.IntVar(&o.most, "n", 5, "the most faults of one kind to plant in one directory")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed that picks them")
	flag.BoolVar(&o.show, "show", false, "print each fault as a diff")
	flag.BoolVar(&o.list, "list", false, "only list the faults, and do not run statusvet")
	flag.DurationVar(&o.timeout, "timeout", 5*time.Minute, "the limit for one run of statusvet")
	flag.Parse()
	if flag.NArg() == 0 || o.most < 1 {
		fmt.Fprintln(os.Stderr, "usage: vetinject [flags] DIR...; -n is at least 1")
		flag.PrintDefaults()
		os.Exit(2)
	}
	total, code := scores{}, 0
	for _, dir := range flag.Args() {
		if err := o.measure(dir, total); err != nil {
			fmt.Fprintf(os.Stderr, "vetinject: %s: %v\n", dir, err)
			code = 1
		}
	}
	if !o.list {
		total.print()
	}
	os.Exit(code)
}
