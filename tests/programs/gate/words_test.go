package words

import "testing"

func BenchmarkCopy(b *testing.B) {
	text := make([]byte, 4096)
	for i := 0; i < b.N; i++ {
		Copy(text)
	}
}
