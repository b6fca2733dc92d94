// Spends its time hashing, or in the parts of the runtime that have no ordinary callers.
package main

import (
	"crypto/sha512"
	"os"
	"runtime"
	"time"
)

var (
	data = make([]byte, 1<<16)
	kept [][]byte
)

//go:noinline
func burn(rounds int) byte {
	for i := 0; i < rounds; i++ {
		data[0] = sha512.Sum512(data)[0]
	}
	return data[0]
}

//go:noinline
func churn(rounds int) {
	for i := 0; i < rounds; i++ {
		kept = append(kept[:len(kept)%1000], make([]byte, 500+time.Now().Nanosecond()%2))
		runtime.Gosched()
	}
}

func main() {
	if len(os.Args) > 1 {
		churn(2000000)
	} else {
		burn(4000)
	}
}
