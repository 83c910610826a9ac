package load

import "bytes"

// outline shortens Go source to what declares types. It drops the comments,
// except build constraints, and empties function bodies and composite literals.
// Lines keep their numbers. The result overwrites text.
//
// This takes a fraction of the time that the parser would spend on those parts,
// which are nine tenths of a typical dependency.
func outline(text []byte) []byte {
	out := text[:0]
	counted := false // after "[...]", whose literal gives the array its length
	for i := 0; i < len(text); {
		end := i + 1
		switch text[i] {
		case '"', '\'', '`':
			end = endOfQuote(text, i)
		case '/':
			end = endOfComment(text, i)
			if comment := text[i:end]; len(comment) > 1 && !bytes.HasPrefix(comment, []byte("//go:build")) {
				out, i = appendLines(append(out, ' '), comment), end
				continue
			}
		case ']':
			counted = counted || endsWith(out, "...")
		case '{':
			if endsWithWord(out, "struct") || endsWithWord(out, "interface") {
				break
			}
			end = closingBrace(text, i)
			if !counted {
				out, i = appendLines(append(out, '{'), text[i+1:end]), end
				continue
			}
			counted = false
		}
		if end == i+1 {
			out = append(out, text[i])
		} else {
			out = append(out, text[i:end]...)
		}
		i = end
	}
	return out
}

// appendLines appends one line break for each that dropped has.
func appendLines(out, dropped []byte) []byte {
	for range bytes.Count(dropped, []byte("\n")) {
		out = append(out, '\n')
	}
	return out
}

func endsWith(text []byte, suffix string) bool {
	return bytes.HasSuffix(trimSpace(text), []byte(suffix))
}

func endsWithWord(text []byte, word string) bool {
	before, ok := bytes.CutSuffix(trimSpace(text), []byte(word))
	if !ok || len(before) == 0 {
		return ok
	}
	c := before[len(before)-1]
	inName := c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return !inName
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// closingBrace returns the offset of the brace that closes the one at start,
// or the length of text if none does.
func closingBrace(text []byte, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		case '/':
			i = endOfComment(text, i) - 1
		default:
			i = endOfQuote(text, i) - 1
		}
	}
	return len(text)
}

var structural = [256]bool{'{': true, '}': true, '/': true, '"': true, '\'': true, '`': true}

// endOfQuote returns the offset after the string or rune that opens at start.
func endOfQuote(text []byte, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		if text[i] == quote {
			return i + 1
		}
		if text[i] == '\\' && quote != '`' {
			i++
		}
	}
	return len(text)
}

// endOfComment returns the offset after the comment that opens at start, or
// after the slash if it opens none.
func endOfComment(text []byte, start int) int {
	switch rest := text[start+1:]; {
	case len(rest) > 0 && rest[0] == '/':
		if n := bytes.IndexByte(rest, '\n'); n >= 0 {
			return start + 1 + n
		}
	case len(rest) > 0 && rest[0] == '*':
		if n := bytes.Index(rest[1:], []byte("*/")); n >= 0 {
			return start + len("/*") + n + len("*/")
		}
	default:
		return start + 1
	}
	return len(text)
}
