// Package words is what the recipe for CI is tried on.
package words

var kept []byte

// Copy keeps a copy of text.
//
//go:noinline
func Copy(text []byte) {
	for i := 0; i < 1; i++ {
		kept = append([]byte(nil), text...)
	}
}
