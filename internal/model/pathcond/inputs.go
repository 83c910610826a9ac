package pathcond

import "slices"

// maxInputs is how many inputs a summary lists for one result. A function that
// walks a tree of interfaces would otherwise list every path through it.
const maxInputs = 64

// fewInputs shortens the longest paths until few enough inputs are left, or none has a path.
func fewInputs(inputs []Input) []Input {
	for len(inputs) > maxInputs {
		longest := slices.MaxFunc(inputs, func(a, b Input) int { return a.Path.Len() - b.Path.Len() }).Path.Len()
		if longest == 0 {
			break
		}
		seen := map[Input]bool{}
		var shorter []Input
		for _, in := range inputs {
			if in.Path = in.Path.Prefix(longest - 1); !seen[in] {
				seen[in], shorter = true, append(shorter, in)
			}
		}
		inputs = shorter
	}
	return inputs
}
