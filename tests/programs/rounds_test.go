// Benchmarks that count their own iterations, trial rounds included, and print the count at the end.
package rounds

import (
	"fmt"
	"os"
	"testing"
)

var (
	iterations int
	sink       []byte
)

//go:noinline
func allocate(size int) {
	iterations++
	sink = make([]byte, size)
}

func BenchmarkSmall(b *testing.B) {
	fmt.Println("starting round of", b.N)
	for i := 0; i < b.N; i++ {
		allocate(4096)
	}
}

func BenchmarkSizes(b *testing.B) {
	for _, size := range []int{8192, 65536} {
		b.Run(fmt.Sprint("size-", size), func(b *testing.B) {
			for i := 0; i < b.N; i++ {
				allocate(size)
			}
		})
	}
}

func TestMain(m *testing.M) {
	status := m.Run()
	fmt.Println("iterations:", iterations)
	os.Exit(status)
}
